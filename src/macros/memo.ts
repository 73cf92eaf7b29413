/** Works a thing out once for each object, which must not change afterwards. */
export function perObject<Key extends object, Value>(workOut: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>()
  return (key) => {
    if (!known.has(key)) known.set(key, workOut(key))
    return known.get(key) as Value
  }
}
