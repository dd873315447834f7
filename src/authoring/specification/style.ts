export const STYLE = `
:root { --ink: #1b2430; --soft: #566170; --line: #d5dae1; --wash: #f4f6f8; --accent: #17507e; }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 3rem 1.5rem 5rem; max-width: 62rem; color: var(--ink); background: #fff;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif; }
header { border-bottom: 3px solid var(--accent); padding-bottom: 1rem; }
header p { margin: .4rem 0 0; color: var(--soft); font-size: 1.15em; }
h1 { margin: 0; font-size: 2em; line-height: 1.2; overflow-wrap: anywhere; }
main { counter-reset: section; }
h2 { margin: 2.2em 0 .6em; padding-bottom: .2em; border-bottom: 1px solid var(--line); font-size: 1.35em; color: var(--accent); }
h2::before { counter-increment: section; content: counter(section) ". "; }
h3 { margin: 1.8em 0 .4em; font-size: 1.12em; }
h4 { margin: 1.6em 0 .3em; font-size: 1em; }
h2, h3, h4, h3 + p, h4 + p { break-after: avoid; }
p, ul { margin: .5em 0; }
ul { padding-left: 1.3em; }
li { margin: .2em 0; }
nav ol { columns: 2; margin: 1.2em 0 0; }
nav li { margin: 0; }
a { color: var(--accent); text-decoration: none; }
code, pre { font-family: ui-monospace, "SF Mono", Consolas, "DejaVu Sans Mono", monospace; }
code { font-size: .88em; overflow-wrap: break-word; }
td:last-child code, dd code, li code, p code { overflow-wrap: anywhere; }
pre { margin: .7em 0; padding: .7em .9em; background: var(--wash); border: 1px solid var(--line); font-size: .82em; line-height: 1.4; overflow-x: auto; }
pre span { color: var(--soft); user-select: none; }
dl { margin: .7em 0; }
dl div { display: grid; grid-template-columns: 11.5em 1fr; gap: 1em; padding: .3em 0; border-bottom: 1px solid var(--wash); break-inside: avoid; }
dt { color: var(--soft); }
dd { margin: 0; min-width: 0; }
table { width: 100%; margin: .7em 0; border-collapse: collapse; font-size: .93em; }
th, td { padding: .35em .6em; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { background: var(--wash); font-weight: 600; white-space: nowrap; }
tr { break-inside: avoid; }
.number { width: 1%; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
@media screen and (max-width: 44rem) { table { display: block; overflow-x: auto; } nav ol { columns: 1; } dl div { display: block; } }
@page { size: A4; margin: 16mm 14mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif; } }
@media print {
  body { max-width: none; padding: 0; font-size: 9.5pt; }
  pre { font-size: 7.5pt; white-space: pre-wrap; overflow-wrap: anywhere; break-inside: avoid; }
}
`;
