export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --quiet: light-dark(#62626d, #a0a0ab);
  --tint: light-dark(#f3f3f5, #26262b);
  --line: light-dark(#d6d6dc, #3b3b43);
}
body { margin: 0; background: light-dark(#fff, #18181b); color: light-dark(#1c1c21, #ececf0); font: 15px/1.6 system-ui, sans-serif; }
main { max-width: 720px; margin: auto; padding: 32px 24px 96px; overflow-wrap: anywhere; }
header h1 { margin: 0; font-size: 24px; line-height: 1.3; }
div :is(h1, h2, h3) { font-size: 1.1em; }
a { color: light-dark(#4f4fd0, #a5a8ff); }
p, ul, ol { margin: 8px 0; }
.speaker { margin: 28px 0 6px; font-size: 13px; }
.speaker small { margin-left: 6px; color: var(--quiet); font-size: inherit; font-weight: normal; }
.prompt { padding: 10px 14px; border-radius: 9px; background: var(--tint); white-space: pre-wrap; }
.remark { color: var(--quiet); font-size: 13px; white-space: pre-wrap; }
summary { overflow: hidden; padding: 2px 0; color: var(--quiet); font-size: 13px; text-overflow: ellipsis; white-space: nowrap; cursor: pointer; }
pre, code { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: 6px 0 10px; padding: 10px 14px; border-radius: 9px; background: var(--tint); white-space: pre-wrap; }
:not(pre) > code { padding: 1px 5px; border-radius: 5px; background: var(--tint); }
blockquote { margin: 8px 0; padding-inline-start: 14px; border-inline-start: 2px solid var(--line); }
table { border-collapse: collapse; }
th, td { padding: 4px 10px; border: 1px solid var(--line); }
[dir=auto] { unicode-bidi: plaintext; }
.reply :is(p, th, td) { white-space: pre-wrap; }
li > p { margin: 2px 0; }
ol > li::marker, ul[data-marker='+'] > li::marker, ul[data-marker='+'] + ul[data-marker='-'] > li::marker, ul[data-marker='-']:has(+ ul[data-marker='+']) > li::marker { content: attr(data-marker) ' '; }
[data-checked=true] > p:first-child::before { content: '☑ '; }
[data-checked=false] > p:first-child::before { content: '☐ '; }
.image::before { content: 'Image: '; }
span[title]::after { content: ' (' attr(title) ')'; color: var(--quiet); }
.reply .katex { font-size: 1.12em; white-space: normal; overflow-wrap: normal; }
.reply .katex-display { margin: 0.4em 0; }
.reply .katex-display > .katex { white-space: nowrap; }
.display { display: inline-block; width: 100%; overflow: auto hidden; vertical-align: top; }
.svg { max-height: 480px; background: #fff; }
img { display: block; max-width: 100%; margin: 8px 0; border-radius: 9px; }
`;
