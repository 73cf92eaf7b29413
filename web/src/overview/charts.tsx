import 'uplot/dist/uPlot.min.css'
import { useEffect, useRef } from 'react'
import uPlot from 'uplot'
import type { Output } from '../api/client.ts'
import { duration, number } from '../ui/format.ts'
import { useSize } from '../ui/hooks.ts'

type Metrics = Output<'metrics'>

// A canvas cannot read the theme, so these suit both.
const [blue, red, amber, grid] = ['#6d66f0', '#e5484d', '#d98a0b', '#8088992b']

const axis = {
  stroke: '#7f8797',
  font: '11px Inter, sans-serif',
  ticks: { show: false },
  grid: { stroke: grid, width: 1 },
}
const across = { ...axis, grid: { show: false }, size: 26, space: 70 }
const whole = {
  ...axis,
  size: 48,
  incrs: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((power) => [1, 2, 5].map((n) => n * 10 ** power)),
}
const fromZero: uPlot.Scale = { range: (_, __, max) => [0, Math.max(max ?? 0, 1) * 1.1] }

const showing =
  (format: (value: number) => string): uPlot.Series.Value =>
  (_, value) =>
    value === null || value === undefined ? '–' : format(value)

const bars = (label: string, fill: string): uPlot.Series => ({
  ...{ label, fill, stroke: fill, width: 0, points: { show: false }, value: showing(number) },
  paths: uPlot.paths.bars?.({ size: [0.72, 48], radius: 0.15 }),
})

const line = (label: string, stroke: string): uPlot.Series => ({
  ...{ label, stroke, width: 2, spanGaps: true, value: showing(duration) },
  points: { show: true, size: 4, fill: stroke },
})

function clock(seconds: number, { data: [times] }: uPlot): string {
  const days = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 86_400
  return new Date(seconds * 1000).toLocaleString(undefined, {
    ...(days > 1 ? { weekday: 'short' } : { minute: '2-digit' }),
    hour: '2-digit',
    hourCycle: 'h23',
  })
}

type Options = Omit<uPlot.Options, 'width' | 'height'>

const time: uPlot.Series = { label: 'Time', value: (plot, value) => (value ? clock(value, plot) : '–') }
const timeAxis: uPlot.Axis = { ...across, values: (plot, ticks) => ticks.map((tick) => clock(tick, plot)) }
/** Half a step at each end, so that no bar is cut. */
const padded: uPlot.Scale = {
  range: ({ data: [[first = 0, second = first + 1]] }, min, max) => [
    min - (second - first) / 2,
    max + (second - first) / 2,
  ],
}

const calls: Options = {
  scales: { x: padded, y: fromZero },
  axes: [timeAxis, whole],
  series: [time, bars('Calls', blue), bars('Errors', red)],
}

const latency: Options = {
  scales: { x: padded, y: fromZero },
  axes: [timeAxis, { ...axis, size: 60, values: (_, ticks) => ticks.map(duration) }],
  series: [time, line('p50', blue), line('p95', amber), line('p99', red)],
}

// Each bar's bound is twice the one before, so x is the power of two.
const bound = (power: number) => duration(2 ** power)
const spread: Options = {
  scales: { x: { time: false, range: (_, min, max) => [min - 0.5, max + 0.5] }, y: fromZero },
  axes: [{ ...across, incrs: [1, 2, 3, 5], space: 52, values: (_, ticks) => ticks.map(bound) }, whole],
  series: [{ label: 'Up to', value: showing(bound) }, bars('Calls', blue)],
}

function Chart({ label, options, data }: { label: string; options: Options; data: uPlot.AlignedData }) {
  const holder = useRef<HTMLDivElement>(null)
  const plot = useRef<uPlot>(undefined)
  const { width } = useSize(holder)
  useEffect(() => {
    const cursor = { y: false, drag: { x: false }, points: { show: false } }
    plot.current ??= new uPlot({ ...options, cursor, width, height: 190 }, data, holder.current as HTMLElement)
    plot.current.setSize({ width, height: 190 })
    plot.current.setData(data)
  }, [options, data, width])
  useEffect(() => () => plot.current?.destroy(), [])
  return <div ref={holder} className="chart" role="img" aria-label={label} />
}

export function Timeline({ timeline, of }: Pick<Metrics, 'timeline'> & { of: 'calls' | 'latency' }) {
  const times = timeline.map(({ time }) => Date.parse(time) / 1000)
  const column = (key: 'calls' | 'errors' | 'p50' | 'p95' | 'p99') =>
    timeline.map((step) => (step.calls && step[key]) || null)
  return of === 'calls' ? (
    <Chart
      key={of}
      label="Calls and errors over time"
      options={calls}
      data={[times, column('calls'), column('errors')]}
    />
  ) : (
    <Chart
      key={of}
      label="Percentiles over time"
      options={latency}
      data={[times, column('p50'), column('p95'), column('p99')]}
    />
  )
}

export const Distribution = ({ distribution }: Pick<Metrics, 'distribution'>) => (
  <Chart
    label="Calls by how long they took"
    options={spread}
    data={[distribution.map(({ upToMs }) => Math.log2(upToMs)), distribution.map(({ calls }) => calls)]}
  />
)
