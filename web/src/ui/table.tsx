import type { ReactNode } from 'react'
import { Button } from './button.tsx'

interface Column<Row> {
  head: string
  cell(row: Row): ReactNode
  /** A `minor` column goes on a narrow screen, and an `actions` column has no visible head. */
  look?: 'main' | 'number' | 'minor' | 'number minor' | 'actions'
}

interface TableProps<Row> {
  label: string
  rows: Row[]
  keyOf(row: Row): string | number
  columns: Column<Row>[]
  /** Shows more rows, where there are any. */
  onMore?: false | (() => void)
}

export function Table<Row>({ label, rows, keyOf, columns, onMore }: TableProps<Row>) {
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ head, look }) => (
              <th key={head} scope="col" className={look}>
                <span className={look === 'actions' ? 'unseen' : undefined}>{head}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ head, cell, look }) => (
                <td key={head} className={look}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {onMore && <Button onClick={onMore}>Show more</Button>}
    </div>
  )
}

interface PickerProps<Item> {
  label: string
  items: Item[]
  keyOf(item: Item): string
  chosen: string | undefined
  onChoose(key: string): void
  children(item: Item): ReactNode
}

/** A list of which one item is shown in full beside it. */
export function Picker<Item>({ label, items, keyOf, chosen, onChoose, children }: PickerProps<Item>) {
  return (
    <ul className="picker" aria-label={label}>
      {items.map((item) => (
        <li key={keyOf(item)}>
          <button type="button" aria-current={keyOf(item) === chosen} onClick={() => onChoose(keyOf(item))}>
            {children(item)}
          </button>
        </li>
      ))}
    </ul>
  )
}
