import { MAIN, OFFICE, STYLES, xmlText } from './sheet.ts';

const RELATED = `${OFFICE}/officeDocument/2006/relationships`;

/** Excel refuses a name that is long, comes twice, or has one of a few marks. */
function sheetNames(sheets: readonly string[]): string[] {
  const names = sheets.map((name) =>
    name
      .replace(/[\\/?*[\]:'\p{Cc}]/gu, ' ')
      .trim()
      .slice(0, 27)
      .replace(/\p{Cs}/gu, ''),
  );
  const isAlone = (name: string): boolean =>
    names.filter((other) => other.toLowerCase() === name.toLowerCase()).length === 1;
  return names.map((name, at) => (name !== '' && isAlone(name) ? name : `${name} ${at + 1}`.trim()));
}

/** The files that say what a workbook holds, for sheets of these names. */
export function frameOf(sheets: readonly string[]): Record<string, string> {
  const parts = [...sheets.map((_, at) => ['worksheet', `worksheets/sheet${at + 1}.xml`]), ['styles', 'styles.xml']];
  const relations = (targets: readonly string[][]): string => {
    const listed = targets.map(
      ([type, path], at) => `<Relationship Id="rId${at + 1}" Type="${RELATED}/${type}" Target="${path}"/>`,
    );
    return `<Relationships xmlns="${OFFICE}/package/2006/relationships">${listed.join('')}</Relationships>`;
  };
  const types = [['sheet.main', 'workbook.xml'], ...parts].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const listed = sheetNames(sheets).map(
    (name, at) => `<sheet name="${xmlText(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  return {
    '[Content_Types].xml': `<Types xmlns="${OFFICE}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATED}"><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(parts),
    'xl/styles.xml': STYLES,
  };
}
