import { statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import { utils, write } from '@e965/xlsx';
import { Transformer } from '@napi-rs/image';
import { unzipSync } from 'fflate';
import { create } from 'tar';
import { describe } from 'vitest';
import { pdfOf, picture } from '../../../testing/documents.ts';
import { expect, test } from '../../../testing/home.ts';
import { docxOf, openDocumentOf, pptxOf, relations, root, zipOf } from '../testing/office.ts';
import { numberText } from './number-text.ts';
import { NOTEBOOK, readFile } from './read-file.ts';
import { readInWorker } from './read-in-worker.ts';

function jobOf(world, type, bytes) {
  world.write({ file: bytes });
  const path = join(world.project, 'file');
  return { path, size: statSync(path).size, type };
}
const read = (world, type, bytes) => readFile(jobOf(world, type, bytes));
const linesOf = ({ text }) => text.split('\n').filter(Boolean);
const labelsOf = ({ pictures }) => pictures.map(({ label }) => label);
const pixelOf = async ({ bytes }, at = 0) => [
  ...(await new Transformer(bytes).rawPixels()).subarray(at, at + 3),
];
const ZIP = 'application/zip';
const PNG = picture(8, 4).pngSync();

describe('a document', () => {
  test('from Word keeps its structure, changes, comments and pictures', async ({ world }) => {
    const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
    const p = (...runs) => `<w:p>${runs.join('')}</w:p>`;
    const row = (...cells) => `<w:tr>${cells.map((text) => `<w:tc>${p(run(text))}</w:tc>`).join('')}</w:tr>`;
    const body = [
      p('<w:pPr><w:outlineLvl w:val="0"/></w:pPr>', run('Offer')),
      p(run('Acme Ltd'), '<w:r><w:br/></w:r>', run('12 High Street')),
      p(
        run('10'),
        run('3', '<w:vertAlign w:val="superscript"/>'),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
      ),
      p(
        `<w:hyperlink r:id="hyperlink">${run('Terms')}</w:hyperlink><w:r><w:commentReference w:id="0"/></w:r>`,
      ),
      p(
        `<w:del w:author="Ann"><w:r><w:delText>ten</w:delText></w:r></w:del><w:ins w:author="Ann">${run('two')}</w:ins>`,
      ),
      p('<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>', run('Clause')),
      p(
        run('10'),
        '<w:r><w:noBreakHyphen/><w:t>20</w:t><w:sym w:font="Symbol" w:char="F06D"/></w:r>',
        run('W', '<w:rFonts w:ascii="Symbol"/>'),
        run('or so', '<w:vanish/>'),
      ),
      p(
        '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>',
        run('Agreed'),
      ),
      `<w:tbl>${row('Item', 'Qty')}${row('', '4')}</w:tbl>`,
      p('<w:r><w:drawing><a:blip r:embed="image"/></w:drawing></w:r>'),
    ];
    const parts = ['footnotes', 'comments', 'header', 'numbering'].map((name) => [name, `${name}.xml`]);
    const docx = docxOf(body.join(''), {
      'word/_rels/document.xml.rels': relations({
        ...Object.fromEntries(parts),
        hyperlink: 'https://example.com/terms',
        image: 'media/plan.png',
      }),
      'word/footnotes.xml': root('w:footnotes', `<w:footnote w:id="2">${p(run('Until May'))}</w:footnote>`),
      'word/comments.xml': root(
        'w:comments',
        `<w:comment w:id="0" w:author="Bo">${p(run('Which?'))}</w:comment>`,
      ),
      'word/header.xml': root('w:hdr', p(run('Draft'))),
      'word/numbering.xml': root(
        'w:numbering',
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="7"/><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
      ),
      'word/media/plan.png': PNG,
    });
    const reading = await read(world, ZIP, docx);
    expect(linesOf(reading)).toEqual([
      '{page header: Draft}',
      '# Offer',
      'Acme Ltd\\',
      '12 High Street',
      '10^{3}[^1]',
      '[Terms](https://example.com/terms){comment by Bo: Which?}',
      '{deleted by Ann: ten}{inserted by Ann: two}',
      '7. Clause',
      '10-20μΩ{hidden: or so}',
      '☒ Agreed',
      '| Item | Qty |',
      '| --- | --- |',
      '|  | 4 |',
      '{picture plan.png}',
      '[^1]: Until May',
    ]);
    expect([labelsOf(reading), reading.left_out]).toEqual([['plan.png'], []]);
  });

  test('from Word keeps what stands in controls, styles, margins and equations', async ({ world }) => {
    const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
    const cell = (text, properties = '') =>
      `<w:tc><w:tcPr>${properties}</w:tcPr><w:p>${run(text)}</w:p></w:tc>`;
    const control = (content) => `<w:sdt><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
    const paragraphs = [
      run('10') + run('6', '<w:rStyle w:val="Power"/>'),
      run('10', '<w:position w:val="-4"/>') + run('9', '<w:position w:val="6"/>'),
      `<w:r><w:ruby><w:rt>${run('かん')}</w:rt><w:rubyBase>${run('漢')}</w:rubyBase></w:ruby></w:r>`,
      '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/></w:ddList></w:ffData></w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>',
      '<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"><m:r><m:t>2</m:t></m:r><w:del><m:r><m:t>3</m:t></m:r></w:del></m:oMath>',
    ];
    const rows = [
      `<w:tr>${cell('a', '<w:vMerge w:val="restart"/>')}${control(cell('b'))}</w:tr>`,
      control(`<w:tr>${cell('', '<w:vMerge/>')}${cell('c')}</w:tr>`),
    ];
    const docx = docxOf(`<w:p>${paragraphs.join('</w:p><w:p>')}</w:p><w:tbl>${rows.join('')}</w:tbl>`, {
      'word/_rels/document.xml.rels': relations({ styles: 'styles.xml', footer: 'footer.xml' }),
      'word/footer.xml': root(
        'w:ftr',
        '<w:p><w:r><w:t>12</w:t><w:tab/><w:t>34</w:t><w:br/><w:t>56</w:t></w:r></w:p>',
      ),
      'word/styles.xml': root(
        'w:styles',
        '<w:style w:styleId="Power"><w:basedOn w:val="Up"/></w:style><w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>',
      ),
    });
    const lines = linesOf(await read(world, ZIP, docx));
    expect(lines.slice(0, 6)).toEqual([
      '{page footer: 12 34 / 56}',
      '10^{6}',
      '10^{9}',
      '漢{read as かん}',
      'Yes',
      String.raw`$2\{deleted: 3\}$`,
    ]);
    expect(lines).toEqual(expect.arrayContaining(['| a | b |', '| {merged with the cell above} | c |']));
  });

  test("has a chart's values under their own labels, whatever gaps it has", async ({ world }) => {
    const list = (name, format, points) =>
      `<${name}><formatCode>${format}</formatCode>${Object.entries(points)
        .map(([index, value]) => `<pt idx="${index}"><v>${value}</v></pt>`)
        .join('')}</${name}>`;
    const series = [
      `<tx><v>Sales</v></tx>${list('cat', 'mmm', [45292, 45323, 45352])}${list('val', 'General', { 0: 1.5, 2: 3 })}`,
      list('xVal', 'General', [11]) + list('yVal', 'General', [22]),
    ];
    const docx = docxOf('<w:p><w:r><w:drawing><a:chart r:id="chart"/></w:drawing></w:r></w:p>', {
      'word/_rels/document.xml.rels': relations({ chart: 'chart.xml' }),
      'word/chart.xml': `<chart><ser>${series.join('</ser><ser>')}</ser></chart>`,
    });
    expect((await read(world, ZIP, docx)).text).toBe(
      '{chart}{series Sales: 2024-01-01 = 1.5; 2024-03-01 = 3}{series: 11 = 22}\n',
    );
  });

  test('of slides has them in the order shown, each with its own notes', async ({ world }) => {
    const slide = (name, text, attributes = '') =>
      root(
        name,
        `<p:cSld><p:spTree><p:sp><p:nvSpPr><p:nvPr><p:ph type="body"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld>`,
        attributes,
      );
    const pptx = pptxOf({
      'ppt/presentation.xml': root(
        'p:presentation',
        '<p:sldIdLst><p:sldId id="256" r:id="slide2"/><p:sldId id="257" r:id="slide1"/><p:sldId id="258" r:id="slide3"/></p:sldIdLst>',
      ),
      'ppt/_rels/presentation.xml.rels': relations({
        slide1: 'slides/slide1.xml',
        slide2: 'slides/slide2.xml',
        slide3: 'slides/lost.xml',
      }),
      'ppt/slides/slide1.xml': slide('p:sld', 'Spare', 'show="0"'),
      'ppt/slides/slide2.xml': slide('p:sld', 'Opening'),
      'ppt/slides/_rels/slide2.xml.rels': relations({ notesSlide: '../notesSlides/notesSlide1.xml' }),
      'ppt/notesSlides/notesSlide1.xml': slide('p:notes', 'Smile'),
    });
    const reading = await read(world, ZIP, pptx);
    expect(reading.left_out).toEqual(['the damaged slide 3']);
    expect(linesOf(reading)).toEqual([
      '{slide 1}',
      'Opening',
      "{speaker's notes:}",
      '> Smile',
      '{slide 2, hidden}',
      'Spare',
    ]);
  });

  test('in OpenDocument keeps its changes, comments and slides', async ({ world }) => {
    const author = '<office:change-info><dc:creator>Ann</dc:creator></office:change-info>';
    const odt = openDocumentOf(
      'text',
      `<text:tracked-changes><text:changed-region text:id="a"><text:deletion>${author}<text:p>ten</text:p></text:deletion></text:changed-region><text:changed-region text:id="b"><text:insertion>${author}</text:insertion></text:changed-region></text:tracked-changes>` +
        '<text:p><text:change text:change-id="a"/><text:change-start text:change-id="b"/>two<text:change-end text:change-id="b"/> m<text:span text:style-name="T1">2</text:span><office:annotation><dc:creator>Bo</dc:creator><text:p>Why?</text:p></office:annotation></text:p>',
      '<style:style style:name="T1" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>',
    );
    expect(linesOf(await read(world, ZIP, odt))).toEqual([
      '{deleted by Ann: ten}{inserted by Ann: two} m^{2}{comment by Bo: Why?}',
    ]);
    const page =
      '<draw:page><draw:frame><draw:text-box><text:p>Hello</text:p></draw:text-box></draw:frame></draw:page>';
    const odp = openDocumentOf('presentation', page.repeat(2));
    expect(linesOf(await read(world, ZIP, odp))).toEqual(['## {slide 1}', 'Hello', '## {slide 2}', 'Hello']);
  });

  test('from Word counts on through lists that share a definition, from the last restart', async ({
    world,
  }) => {
    const numbered = (id) => `<w:numPr><w:numId w:val="${id}"/></w:numPr>`;
    const item = (id) =>
      `<w:p><w:pPr><w:pStyle w:val="Step"/>${id ? numbered(id) : ''}</w:pPr><w:r><w:t>x</w:t></w:r></w:p>`;
    const list = (id, more = '') => `<w:num w:numId="${id}"><w:abstractNumId w:val="0"/>${more}</w:num>`;
    const docx = docxOf([0, 0, 2, 3, 0].map(item).join(''), {
      'word/_rels/document.xml.rels': relations({ styles: 'styles.xml', numbering: 'numbering.xml' }),
      'word/styles.xml': root(
        'w:styles',
        `<w:style w:type="paragraph" w:styleId="Step"><w:pPr>${numbered(1)}</w:pPr></w:style>`,
      ),
      'word/numbering.xml': root(
        'w:numbering',
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>' +
          list(1) +
          list(2) +
          list(3, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'),
      ),
    });
    expect(linesOf(await read(world, ZIP, docx))).toEqual(['1. x', '2. x', '3. x', '1. x', '2. x']);
  });

  test('has its SmartArt as an outline', async ({ world }) => {
    const uri = 'http://schemas.openxmlformats.org/drawingml/2006/diagram';
    const box = (id, ...lines) =>
      `<pt modelId="${id}"><t>${lines.map((line) => `<a:p><a:r><a:t>${line}</a:t></a:r></a:p>`).join('')}</t></pt>`;
    const link = (from, to, order) => `<cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`;
    const docx = docxOf(
      `<w:p><w:r><w:drawing><a:graphicData uri="${uri}"><relIds xmlns="${uri}" r:dm="diagramData"/></a:graphicData></w:drawing></w:r></w:p>`,
      {
        'word/_rels/document.xml.rels': relations({ diagramData: 'data.xml' }),
        'word/data.xml': root(
          'dataModel',
          `<ptLst><pt modelId="0" type="doc"/>${box(1, 'Plan')}${box(2, 'Ship')}${box(3, 'Build 10', '20')}</ptLst><cxnLst>${link(0, 1, 0)}${link(1, 2, 1)}${link(1, 3, 0)}</cxnLst>`,
          `xmlns="${uri}"`,
        ),
      },
    );
    expect(linesOf(await read(world, ZIP, docx))).toEqual([
      '- {box 1} Plan',
      '- {box 1.1} Build 10 / 20',
      '- {box 1.2} Ship',
    ]);
  });

  test('of slides keeps symbols, footers and raised notes, and marks what is hidden', async ({ world }) => {
    const shape = (about, text, look = '<a:rPr/>') =>
      `<p:sp><p:nvSpPr>${about}</p:nvSpPr><p:spPr><a:xfrm><a:off x="0" y="0"/></a:xfrm></p:spPr><p:txBody><a:p><a:r>${look}<a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
    const placeholder = (type) => `<p:nvPr><p:ph type="${type}"/></p:nvPr>`;
    const page = (name, ...shapes) => root(name, `<p:cSld><p:spTree>${shapes.join('')}</p:spTree></p:cSld>`);
    const pptx = pptxOf({
      'ppt/presentation.xml': root(
        'p:presentation',
        '<p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst>',
      ),
      'ppt/_rels/presentation.xml.rels': relations({ slide: 'slide.xml' }),
      'ppt/_rels/slide.xml.rels': relations({ notesSlide: 'notes.xml' }),
      'ppt/slide.xml': page(
        'p:sld',
        shape('', '5 \uf06dg', '<a:rPr><a:sym typeface="Symbol"/></a:rPr>'),
        shape('<p:cNvPr hidden="1"/>', 'Old price'),
        shape(placeholder('ftr'), 'In thousands'),
      ),
      'ppt/notes.xml': page('p:notes', shape(placeholder('body'), '3', '<a:rPr baseline="30000"/>')),
    });
    const reading = await read(world, ZIP, pptx);
    expect(linesOf(reading).slice(1)).toEqual([
      '5 μg',
      '{hidden: Old price}',
      '{page footer: In thousands}',
      "{speaker's notes:}",
      '> ^{3}',
    ]);
    expect(reading.left_out).toEqual(['the places of the text boxes on slide 1']);
  });

  test("in OpenDocument keeps a shape's lines apart, and a title on its slide", async ({ world }) => {
    const odt = openDocumentOf(
      'text',
      '<text:p>1<draw:custom-shape><text:p>2</text:p><text:p>3</text:p></draw:custom-shape></text:p>' +
        '<text:list text:continue-numbering="true"><text:list-item><text:list/></text:list-item></text:list>',
    );
    const reading = await read(world, ZIP, odt);
    expect(linesOf(reading).slice(0, 3)).toEqual(['1', '2', '3']);
    expect(reading.left_out).toEqual(['the true numbers of its interrupted lists']);
    const slides = 'xmlns:s="urn:oasis:names:tc:opendocument:xmlns:presentation:1.0"';
    const odp = openDocumentOf(
      'presentation',
      `<draw:page draw:style-name="Off"><draw:frame ${slides} s:class="title"><draw:text-box><text:p>Costs</text:p></draw:text-box></draw:frame></draw:page>`,
      `<style:style style:name="Off"><style:drawing-page-properties ${slides} s:visibility="hidden"/></style:style>`,
    );
    expect(linesOf(await read(world, ZIP, odp))).toEqual(['## {slide 1, hidden}', '## Costs']);
  });

  test('in RTF is decoded, and what its reader passes over is named', async ({ world }) => {
    expect(
      await read(world, 'application/rtf', String.raw`{\rtf1\ansi\ansicpg1252 Mu\'f1oz\par}`),
    ).toMatchObject({
      text: 'Muñoz\n',
      left_out: [expect.stringContaining('tracked changes'), expect.stringContaining('text boxes')],
    });
  });
});

test('a workbook has every sheet, plain dates, whole numbers and its formulas', async ({ world }) => {
  const book = utils.book_new();
  const sheet = utils.aoa_to_sheet([
    [
      { t: 'n', v: 45323, z: 'dd/mm/yy' },
      { t: 'n', v: 0.256, z: '0%' },
      { t: 'n', v: 123, z: '00000' },
      { t: 'n', v: 1234567890123 },
      { t: 'n', v: 0.512, f: 'B1*2' },
    ],
  ]);
  utils.sheet_add_aoa(sheet, [['a|b\nc']], { origin: 'B900' });
  utils.book_append_sheet(book, sheet, 'Sales');
  utils.book_append_sheet(book, utils.aoa_to_sheet([[{ t: 'n', f: 'Sales!B1' }, 'x']]), 'Sums');
  utils.book_set_sheet_visibility(book, 'Sums', 1);
  const reading = await read(world, ZIP, write(book, { type: 'buffer' }));
  expect(linesOf(reading).filter((line) => !line.includes('---'))).toEqual([
    '## Sheet: Sales',
    '|  | A | B | C | D | E |',
    '| 1 | 2024-02-01 | 0.256 {shown as 26%} | 00123 | 1234567890123 | 0.512 {=B1*2} |',
    '| 900 |  | a\\|b<br>c |  |  |  |',
    '## Sheet: Sums {hidden}',
    '|  | A | B |',
    '| 1 | {=Sales!B1} | x |',
  ]);
  expect(reading.left_out).toEqual(['the values of formulas that were saved without one']);
  for (const [bookType, type] of [
    ['xls', 'application/x-cfb'],
    ['ods', 'application/vnd.oasis.opendocument.spreadsheet'],
  ])
    expect((await read(world, type, write(book, { type: 'buffer', bookType }))).text).toContain(
      '| 2024-02-01 |',
    );
});

test.for([
  [45000, 'dd.mm.yyyy', '2023-03-15'],
  [45000.5, 'h:mm', '2023-03-15 12:00:00'],
  [1.5, 'h:mm', '36:00:00'],
  [62.345 / 86400, 'mm:ss.000', '00:01:02.345'],
  [1234567890123456, 'General', '1234567890123456'],
  [2 ** 64, 'General', '1.84467440737096e+19'],
  [3, 'General" kg"', '3 {format: General" kg"}'],
])('the number %d in the format %s is %s', ([value, format, text]) => {
  expect(numberText({ value, format })).toBe(text);
});

test('a workbook keeps raised text and names, and passes off no stand-in or lost sheet as real', async ({
  world,
}) => {
  const styled = '<rPr><b/><i/><strike/><vertAlign val="superscript"/></rPr>';
  const xlsx = unzipSync(write({ SheetNames: ['A', 'B'], Sheets: { A: {}, B: {} } }, { type: 'buffer' }));
  const files = {
    ...xlsx,
    'xl/workbook.xml': Buffer.from(xlsx['xl/workbook.xml'])
      .toString()
      .replace(
        '</sheets>',
        '$&<definedNames><definedName name="Rate">A!A1</definedName></definedNames><calcPr fullCalcOnLoad="1"/>',
      ),
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><r><t>&lt;10</t></r><r>${styled}<t>3</t></r></is></c><c r="B1"><f>1+1</f><v>0</v></c></row></sheetData></worksheet>`,
  };
  delete files['xl/worksheets/sheet2.xml'];
  const reading = await read(world, ZIP, zipOf(files));
  expect(linesOf(reading).slice(3)).toEqual([
    '| 1 | <10~~^{3}~~ | {=1+1} |',
    '## Sheet: B',
    '{damaged}',
    '{name Rate: =A!A1}',
  ]);
  expect(reading.left_out).toEqual([
    'the damaged sheet B',
    'the values of formulas that were saved without one',
  ]);
});

/** A workbook of one cell, with changes to its parts. */
function readChanged(world, bookType, changes) {
  const files = unzipSync(write(utils.book_new(utils.aoa_to_sheet([['103']])), { type: 'buffer', bookType }));
  for (const [name, [old, changed]] of Object.entries(changes))
    files[name] = Buffer.from(files[name]).toString().replace(old, changed);
  return read(
    world,
    bookType === 'ods' ? 'application/vnd.oasis.opendocument.spreadsheet' : ZIP,
    zipOf(files),
  );
}

test('an OpenDocument workbook says that it has raised text or hidden rows', async ({ world }) => {
  const leftOut = async (...change) => (await readChanged(world, 'ods', { 'content.xml': change })).left_out;
  const style =
    '<style:style style:name="T1"><style:text-properties style:text-position="super 58%"/></style:style>';
  expect(await leftOut('', '')).toEqual([]);
  expect(await leftOut('</office:automatic-styles>', `${style}$&`)).toEqual(['which text is raised']);
  expect(await leftOut('<table:table-row', '$& table:visibility="filter"')).toEqual([
    'which rows and columns are hidden',
  ]);
});

test("a workbook has the words in its pages' margins, without their codes and fields", async ({ world }) => {
  const office =
    '<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D&amp;RIn thousands</oddHeader><oddFooter>&amp;CPage &amp;P</oddFooter></headerFooter>';
  const open =
    '<office:master-styles><style:master-page><style:header><text:p>R&amp;D</text:p><text:p>In thousands</text:p></style:header><style:footer><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer></style:master-page></office:master-styles>';
  for (const reading of [
    await readChanged(world, 'xlsx', {
      'xl/worksheets/sheet1.xml': ['</worksheet>', () => `${office}</worksheet>`],
    }),
    await readChanged(world, 'ods', {
      'styles.xml': [
        /<office:document-styles[^]*?>[^]*/,
        (xml) => `${xml.match(/<[^>]*?(?=\/?>)/)}>${open}</office:document-styles>`,
      ],
    }),
  ])
    expect(linesOf(reading).slice(3)).toEqual(['| 1 | 103 |', '{page header: R&D / In thousands}']);
});

test('a workbook whose sheet is cut short is not given as whole', async ({ world }) => {
  expect(await readChanged(world, 'xlsx', { 'xl/worksheets/sheet1.xml': [/<\/row>[^]*/, '</row>'] })).toEqual(
    {
      problem: 'it could not be read (xl/worksheets/sheet1.xml is cut short)',
    },
  );
});

test('a notebook is its cells and its plots', async ({ world }) => {
  const outputs = [
    { data: { 'image/png': PNG.toString('base64'), 'text/plain': '<Figure>' } },
    { data: { 'text/html': '<b>7</b>', 'text/plain': '7' } },
    { data: { 'text/markdown': '**8**', 'text/plain': '<IPython.core.display.Markdown object>' } },
  ];
  const cells = [{ cell_type: 'code', source: ['plot()'], outputs }];
  const reading = await read(world, NOTEBOOK, `\ufeff${JSON.stringify({ cells })}`);
  expect(reading.text).toBe(
    '[Cell 1: code]\nplot()\n[Output]\n{plot 1}\n[Output; not shown: text/html]\n7\n[Output]\n**8**\n',
  );
  expect([labelsOf(reading), reading.left_out]).toEqual([['plot 1'], ['all but the plain text of cell 1']]);
});

test('an archive is listed and never unpacked, and a compressed log is its text', async ({ world }) => {
  const inner = zipOf({ 'deep.txt': 'x' });
  expect(await read(world, ZIP, zipOf({ 'señas/a.txt': 'abc', 'two\nlines': '', 'in.zip': inner }))).toEqual({
    text: `señas/a.txt (3 bytes)\n"two\\nlines" (0 bytes)\nin.zip (${inner.length} bytes)\n`,
    left_out: ['the contents of its files, which are only listed'],
  });
  world.write({ 'a.txt': 'abc' });
  const tgz = await create({ gzip: true, cwd: world.project }, ['a.txt']).concat();
  expect((await read(world, 'application/x-tar', tgz)).text).toBe('a.txt (3 bytes)\n');
  expect(await read(world, 'application/gzip', gzipSync('Started\n'))).toEqual({ text: 'Started\n' });
});

test('a file that is cut, locked, a bomb or too slow says so', async ({ world }) => {
  const docx = docxOf('');
  expect((await read(world, ZIP, docx.subarray(0, -30))).problem).toMatch(/^it could not be read/);
  const locked = await read(world, 'application/x-cfb', Buffer.from('EncryptedPackage\0', 'utf16le'));
  expect(locked.problem).toBe('it is protected by a password');

  const bomb = Buffer.from(docx);
  bomb.writeUInt32LE(2 ** 30, bomb.lastIndexOf('PK\x01\x02') + 24);
  expect((await read(world, ZIP, bomb)).problem).toBe('it unpacks to more than 500 MiB');
  const clock = { now: () => new Date(), after: (_ms, callback) => (callback(), () => undefined) };
  expect(await readInWorker(jobOf(world, ZIP, docx), { clock })).toEqual({
    problem: 'it could not be read in 60 seconds',
  });
});

test("a PDF's scanned pages are pictures, and its form is filled in", async ({ world }) => {
  const annotations = '<</Subtype/Widget/FT/Tx/T(Name)/V(Ada)/Rect[0 0 9 9]>>';
  const pages = [
    { text: 'Cover', annotations },
    { scan: true },
    '',
    { text: 'word '.repeat(50), scan: true },
  ];
  const reading = await read(world, 'application/pdf', pdfOf(pages));
  expect(reading.text).toMatch(
    /^\[Page 1]\nCover\n{field Name: Ada}\n\n\[Page 2]\n{this page is a picture}\n/,
  );
  expect([labelsOf(reading), reading.left_out]).toEqual([['page 2'], ['the pictures on page 4']]);
  expect(await pixelOf(reading.pictures[0])).toEqual([65, 66, 67]);
});

test("a PDF's raised numbers are told apart, and its drawings are shown or named", async ({ world }) => {
  const drawing = ') Tj ET 0 0 9 9 re f BT (';
  const pages = ['Dose 10) Tj /F 7 Tf 5 Ts (3', `Figure${drawing}`, 'word '.repeat(50) + drawing];
  const reading = await read(world, 'application/pdf', pdfOf(pages));
  expect(reading.text).toContain('Dose 103\n{103 is 10^{3}}\n');
  expect([labelsOf(reading), reading.left_out]).toEqual([['page 2'], ['the lines and drawings on page 3']]);
});

test("a PDF's columns and turned text are named, since its text loses their order", async ({ world }) => {
  const at = (matrix, text) => `) Tj ${matrix} Tm (${text}`;
  const table = `Debit${at('1 0 0 1 200 50', 'Credit')}${at('1 0 0 1 20 30', 'May')}${at('1 0 0 1 200 30', '12')}`;
  const header = `Report${at('1 0 0 1 200 50', 'Page 2')}`;
  const turned = at('0 1 -1 0 20 9', 'One') + at('0 1 -1 0 40 9', 'Two');
  expect((await read(world, 'application/pdf', pdfOf([table, header, turned]))).left_out).toEqual([
    'the layout of the tables or columns on page 1',
    'the order of the turned text on page 3',
  ]);
});

test('an archive says that it has names in an unknown encoding', async ({ world }) => {
  const zip = Buffer.from(
    zipOf({ 'NAME.txt': '' }).toString('latin1').replaceAll('NAME', '\x84\xae\xa3\xae'),
    'latin1',
  );
  expect((await read(world, ZIP, zip)).left_out).toContain(
    'the true spelling of names that are not in UTF-8',
  );
});

test('a notebook names a picture that was pasted in as HTML', async ({ world }) => {
  const cells = [{ cell_type: 'markdown', source: '<img src="attachment:a.png" width="90">' }];
  expect((await read(world, NOTEBOOK, JSON.stringify({ cells }))).left_out).toEqual([
    'all but the plain text of cell 1',
  ]);
});

describe('an image', () => {
  test('is read in each common format', async ({ world }) => {
    for (const format of ['avif', 'bmp', 'tiff']) {
      const { image } = await read(world, `image/${format}`, await picture(16, 8)[format]());
      expect(image).toMatchObject({ width: 16, height: 8 });
    }
  });

  test('is turned upright, as a PNG too', async ({ world }) => {
    const chunk = Buffer.from(
      `${Buffer.from('eXIf').toString('hex')}4d4d002a00000008000101120003000000010006000000000000`,
      'hex',
    );
    const number = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
    const png = Buffer.concat([
      PNG.subarray(0, 33),
      number(chunk.length - 4),
      chunk,
      number(crc32(chunk)),
      PNG.subarray(33),
    ]);
    expect((await read(world, 'image/png', png)).image).toMatchObject({ width: 4, height: 8 });
  });

  test('that is cut short says so', async ({ world }) => {
    const jpeg = await picture(256, 256).jpeg();
    expect((await read(world, 'image/jpeg', jpeg)).left_out).toEqual([]);
    expect((await read(world, 'image/jpeg', jpeg.subarray(0, -20))).left_out).toEqual([
      'its end, since the file is cut short',
    ]);
  });

  test('with several pages gives each', async ({ world }) => {
    const tiff = Buffer.from(await picture(16, 8).tiff());
    const page = tiff.readUInt32LE(4);
    const end = page + 2 + 12 * tiff.readUInt16LE(page);
    const both = Buffer.concat([tiff, tiff.subarray(page, end + 4)]);
    both.writeUInt32LE(tiff.length, end);
    expect(labelsOf(await read(world, 'image/tiff', both))).toEqual(['page 1', 'page 2']);
  });

  test('that is transparent goes on white, unless it is white', async ({ world }) => {
    for (const [ink, ground] of [
      [0, 255],
      [255, 48],
    ]) {
      const pixels = Buffer.alloc(1600 * 800 * 4).fill(Buffer.from([ink, ink, ink, 255]), 1600 * 400 * 4);
      const { image } = await read(
        world,
        'image/png',
        await Transformer.fromRgbaPixels(pixels, 1600, 800).png(),
      );
      expect(await pixelOf(image)).toEqual([ground, ground, ground]);
    }
  });

  test('that is tall is cut into overlapping tiles, down to its last row', async ({ world }) => {
    const pixels = Buffer.alloc(100 * 4000 * 4, 255).fill(Buffer.from([9, 9, 9, 255]), 100 * 3999 * 4);
    const reading = await read(world, 'image/png', await Transformer.fromRgbaPixels(pixels, 100, 4000).png());
    expect(reading.pictures.map(({ width, height }) => [width, height])).toEqual([
      [100, 1366],
      [100, 1366],
      [100, 1364],
    ]);
    expect(await pixelOf(reading.pictures[2], 100 * 1363 * 4)).toEqual([9, 9, 9]);
  });
});
