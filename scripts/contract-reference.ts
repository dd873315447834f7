// docs/contracts.md, from the JSON Schemas that editors get.

/** Names for the sections that a path does not explain. */
const TITLES = {
  'Layout records.NAME[]': 'Field',
  'Layout records.NAME': 'Record type',
  'Interface load[]': 'Step',
  'Interface rules[]': 'Rule',
  'Action parameters.NAME': 'Parameter',
  'Action steps[]': 'Step of an action',
  'Workspace endpoints.NAME': 'Endpoint',
  'Workspace channels.NAME': 'Channel',
};
const WORDS = { string: 'text', number: 'text', integer: 'number', boolean: 'flag', null: '`null`' };
/** An object with no more keys than this is listed in its parent's table. */
const FEW = 4;

const code = (text) => `\`${text}\``;
const keyList = (keys) => keys.map(code).join(', ');
const anchorOf = (title) => title.toLowerCase().replace(/[^\w -]/g, '');
const link = (title) => `[${title}](#${anchorOf(title).replaceAll(' ', '-')})`;
const shapeOf = ({ description, default: usual, $schema, ...shape }) => JSON.stringify(shape);

/** A bar would end the cell, and a pair of dollars would be read as mathematics. */
const cell = (text) =>
  text.replaceAll('|', '\\|').replace(/`[^`]*`|(\$\{[^}]*\})/g, (all, bare) => (bare ? code(all) : all));

function meaningOf({ description, default: usual }, isRequired) {
  const hasDefault = usual !== undefined && typeof usual !== 'object';
  return `${isRequired ? '**Required.** ' : ''}${description}${hasDefault ? ` Default: ${code(usual)}.` : ''}`;
}

/** Keys in a row that mean the same, such as the days of the week, share a line. */
function tableOf(rows) {
  const lines = [];
  for (const { key, words } of rows) {
    if (lines.at(-1)?.words === words) lines.at(-1).keys.push(key);
    else lines.push({ keys: [key], words });
  }
  const body = lines.map(({ keys, words }) => `\n| ${keyList(keys)} | ${words} |`).join('');
  return body && `\n\n| Key | Value | Meaning |\n|---|---|---|${body}`;
}

class Reference {
  #forms;
  /** Where each object is listed, by its shape. */
  #listed = new Map();
  /** The first section that has each key, by its name and its schema. */
  #homes = new Map();
  #file;

  /** `forms` has the schemas of the values that have a spelling of their own, by name. */
  constructor(forms) {
    this.#forms = new Map(Object.entries(forms).map(([name, schema]) => [shapeOf(schema), name]));
  }

  file(noun, intro, root) {
    this.#file = { noun, root };
    return this.#section(`## ${noun}\n\n${intro}`, noun, root, '');
  }

  #section(heading, title, { properties, required }, path) {
    const borrowed = this.#borrowed(title, properties);
    const own = Object.entries(properties).filter(([key]) => !borrowed.some(([, keys]) => keys.includes(key)));
    const inner = [];
    const rows = this.#rows({ properties: Object.fromEntries(own), required }, path, inner);
    const local = rows.map(({ key, words }) => ({ key: path ? key.slice(path.length + 1) : key, words }));
    const notes = borrowed.map(([home, keys]) => `\n\nIt has these keys of ${link(home)}: ${keyList(keys)}.`);
    const below = inner.map(({ title, schema, path }) =>
      this.#section(`### ${title}${title.startsWith('`') ? '' : `\n\nUnder ${code(path)}.`}`, title, schema, path),
    );
    return [heading + notes.join('') + tableOf(local), ...below].join('\n\n');
  }

  /** The earlier sections that already have many of these keys, each with those keys. */
  #borrowed(title, properties) {
    const byHome = new Map();
    for (const [key, schema] of Object.entries(properties)) {
      const id = `${key} ${JSON.stringify(schema)}`;
      const home = this.#homes.get(id);
      if (home) byHome.set(home, [...(byHome.get(home) ?? []), key]);
      else this.#homes.set(id, title);
    }
    return [...byHome].filter(([, keys]) => keys.length > FEW);
  }

  /** `sections` gains the objects that need one of their own. */
  #rows({ properties, required = [] }, path, sections) {
    return Object.entries(properties).flatMap(([name, schema]) => {
      const key = path ? `${path}.${name}` : name;
      if (!schema.description) throw new Error(`${this.#file.noun}: the key \`${key}\` needs a description`);
      const found = { sections, small: [] };
      const words = `${cell(this.#value(schema, key, found))} | ${cell(meaningOf(schema, required.includes(name)))}`;
      return [{ key, words }, ...found.small.flatMap((object) => this.#rows(object.schema, object.path, sections))];
    });
  }

  /** What a key takes, in words. */
  #value(given, path, found) {
    const { $ref } = given.allOf?.[0] ?? given;
    const schema = $ref ? this.#file.root.definitions[$ref.split('/').at(-1)] : given;
    const value = (inner, suffix = '') => this.#value(inner, path + suffix, found);
    const { anyOf, items, type } = schema;
    if (this.#forms.has(shapeOf(schema))) return this.#forms.get(shapeOf(schema));
    if (schema.enum || 'const' in schema) return keyList(schema.enum ?? [schema.const]);
    if (anyOf?.length === 2 && JSON.stringify(anyOf[1].items) === JSON.stringify(anyOf[0]))
      return `${value(anyOf[0])}, or a list`;
    if (anyOf) return [...new Set(anyOf.map((option) => value(option)))].join(' or ');
    if (type === 'array') return Array.isArray(items) ? 'pair' : `list of ${value(items, '[]')}`;
    if (schema.properties) return this.#object(schema, path, found);
    if (type === 'object') return `map of ${value(schema.additionalProperties, '.NAME')}`;
    const words = new Set([type].flat().map((each) => WORDS[each]));
    return [...words].join(' or ').replace('text or flag', 'text');
  }

  #object(schema, path, { sections, small }) {
    const shape = shapeOf(schema);
    if (this.#listed.has(shape)) return this.#listed.get(shape);
    if (Object.keys(schema.properties).length <= FEW) {
      this.#listed.set(shape, `keys, as in ${code(path)}`);
      small.push({ schema, path });
      return 'keys';
    }
    const title = TITLES[`${this.#file.noun} ${path}`] ?? code(path.replace(/\[\]|\.NAME/g, ''));
    this.#listed.set(shape, link(title).replace(/^\[`.*`\]/, '[keys]'));
    sections.push({ title, schema, path });
    return this.#listed.get(shape);
  }
}

/** `files` has each kind of file's noun, a sentence about it, and its JSON Schema. */
export function contractReference(files, forms) {
  const reference = new Reference(forms);
  return `# Contract reference

<!-- Made by \`npm run generate\` from the descriptions in src/contract. -->

${files.map(([noun]) => link(noun)).join(' · ')}

\`waybill init\` gives an editor the same keys as JSON Schemas. \`[]\` stands for an item of a list, and \`NAME\` for a key of a map.

| Value | Is written |
|---|---|
| text | As any YAML scalar, which is taken as it stands: \`007\` keeps its zeros. Inside \`{ }\`, quote one that holds a comma. |
| an expression, a condition | As text, in [SQL's syntax](layouts.md#expressions). Text in it needs SQL's quotes inside YAML's: \`"'new'"\`. |
| flag | \`true\` or \`false\` |
| duration | \`500 milliseconds\`, \`30 seconds\`, \`6 hours\`; also minutes, days, weeks, and years of 366 days |
| size | As a number of bytes, \`500 KB\` or \`4 GiB\` |
| time | \`18:00\` or \`next day 08:00\`, [counted from a business date](alerts.md#times) |

${files.map((file) => reference.file(...file)).join('\n\n')}
`;
}
