export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f8; --line: #dde1e6; --text: #1b1f24; --faint: #59636e;
  --accent: #0b5cad; --warn: #9a3b00; --warn-back: #fff3e0; --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1318; --panel: #171d24; --line: #2b343e; --text: #e3e8ee; --faint: #9aa6b2; --accent: #6db3f8;
    --warn: #ffb570; --warn-back: #35240f; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
a { color: var(--accent); }
code, pre, textarea, form input, select { font: 13px/1.5 var(--mono); }
ul { margin: 0; padding: 0; list-style: none; }
input, select, textarea { padding: 4px 8px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: inherit; }
button { margin-top: 12px; padding: 6px 18px; border: 0; border-radius: 6px; background: var(--accent); color: var(--page);
  font: inherit; font-weight: 600; cursor: pointer; }
.faint, i { color: var(--faint); font-size: 13px; font-weight: 400; }
em { color: var(--warn); font-size: 13px; font-style: normal; }

aside { position: fixed; inset: 0 auto 0 0; display: flex; flex-direction: column; width: 290px; padding: 20px 16px 0;
  background: var(--panel); border-right: 1px solid var(--line); }
h1 { margin: 0 0 12px; font-size: 20px; }
h1 a { float: right; font-size: 14px; font-weight: 400; line-height: 30px; }
#search { padding: 8px 10px; font: inherit; font-size: 14px; }
#count { margin: 6px 2px; }
nav { overflow-y: auto; padding-bottom: 20px; }
nav a { display: block; padding: 2px 8px 2px 14px; border-radius: 4px; color: inherit; font-size: 14px; text-decoration: none; }
nav a:hover { background: var(--line); }
nav .domain { margin-top: 10px; padding-left: 2px; font-weight: 650; }

main { max-width: 1240px; margin-left: 290px; padding: 12px 40px 80px; }
main p { max-width: 88ch; }
.banner { padding: 8px 12px; border-radius: 6px; background: var(--warn-back); color: var(--warn); }
.key { color: var(--faint); font-size: 14px; }
.key input { width: 240px; margin-left: 6px; }
h2 { margin: 48px 0 0; font-size: 26px; }
.lead { margin-top: 2px; color: var(--faint); }
article { margin-top: 20px; padding: 20px 24px; border: 1px solid var(--line); border-radius: 10px; scroll-margin-top: 12px; }
h3 { margin: 0; font-size: 19px; }
h3 a { color: inherit; text-decoration: none; }
h4 { margin: 20px 0 4px; color: var(--faint); font-size: 12px; letter-spacing: 0.06em; text-transform: uppercase; }
.route { margin: 4px 0; }
.route b { color: var(--accent); font: 700 13px var(--mono); }
.facts { display: flex; flex-wrap: wrap; gap: 6px; }
.facts li { padding: 1px 10px; border-radius: 12px; background: var(--panel); color: var(--faint); font-size: 13px; }
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 40px; }
.field { padding: 7px 0; border-top: 1px solid var(--line); }
.field label { display: flex; align-items: center; justify-content: space-between; gap: 8px; }
.field input, .field select { flex: none; width: 150px; }
.name { font-weight: 700; }
.about, .value { display: block; color: var(--faint); font-size: 13.5px; white-space: pre-line; }
.about code { color: var(--text); font-size: 12.5px; }
summary { cursor: pointer; }
.inner { margin: 8px 0 0 4px; padding-left: 14px; border-left: 2px solid var(--line); }
textarea { display: block; width: 100%; margin-top: 8px; resize: vertical; }
pre { max-height: 420px; margin: 16px 0 0; padding: 12px; overflow: auto; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
.status { margin: 10px 0 -8px; font-size: 13px; font-weight: 600; }
.failed { color: var(--warn); }

@media (max-width: 1100px) { .sides { display: block; } }
@media (max-width: 760px) {
  aside { position: static; width: auto; border: 0; }
  nav { max-height: 30vh; }
  main { margin: 0; padding: 4px 12px 40px; }
  article { padding: 14px; }
  .field input, .field select { width: 130px; }
}
`;
