// @ts-check
// Shows the results. Rows are made only for open groups, a page at a time, so any run opens at once.
// Text from drivers reaches the page only as text nodes.
'use strict';

/**
 * @typedef {{path: string, png: string}} Attachment
 * @typedef {{text?: string, rerun?: string, notes?: string[], files?: Attachment[],
 *            figures?: [string, number, string][],
 *            worst?: {error: number, limit: number, unit: string}}} More
 * @typedef {{status: string, verdict: string, seconds: number, checks: number, more: More}} Cell
 * @typedef {{name: string, cells: (Cell|null)[]}} Test
 */

const ROWS_PER_PAGE = 200;
const OPEN_DETAILS_UP_TO = 3;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const {about, rows} = JSON.parse(byId('results').textContent ?? '');

/** @type {Test[]} */
const tests = rows.map((/** @type {any[]} */[name, ...cells]) => ({name, cells: cells.map(cellOf)}));

/** @param {any[]|null} fields @returns {Cell|null} */
function cellOf(fields) {
  if (fields === null) return null;
  const [status, verdict, seconds, checks, more = {}] = fields;
  return {status, verdict, seconds, checks, more};
}

/** @param {string} tag @param {string} className @param {(Node|string)[]} children */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {Cell|null} cell @returns {boolean} */
const isNews = (cell) => cell !== null && about.verdicts[cell.verdict].isNews;
/** @param {Cell|null} cell */
const isFailure = (cell) => cell !== null && cell.status !== 'pass' && cell.status !== 'skip';

/** @param {Cell|null} cell */
function styleOf(cell) {
  if (cell === null) return 'absent';
  if (isNews(cell)) return 'news';
  return isFailure(cell) ? 'known' : cell.status;
}

/** @param {Cell|null} cell */
function labelOf(cell) {
  if (cell === null) return 'not run';
  const isPlain = cell.verdict === 'expected' || cell.verdict === 'new_failure';
  if (cell.verdict === 'known_failure') return `known ${cell.status}`;
  return isPlain ? cell.status : about.verdicts[cell.verdict].words;
}

/** @param {number} number */
const grouped = (number) => number.toLocaleString('en');

// The header

/** @param {Record<string, string>} facts */
function factList(facts) {
  const entries = Object.entries(facts).filter(([, value]) => value);
  return element('dl', '', ...entries.flatMap(([name, value]) =>
    [element('dt', '', name), element('dd', '', value)]));
}

function showHeader() {
  const cells = tests.flatMap((test) => test.cells);
  /** @param {(cell: Cell|null) => boolean} holds */
  const count = (holds) => cells.filter(holds).length;
  const news = count(isNews);
  const passed = count((cell) => cell?.status === 'pass');
  const known = count((cell) => cell?.verdict === 'known_failure');
  const problems = about.complete || about.problems.length ? about.problems : ['The run is incomplete.'];

  const verdict = byId('verdict');
  if (news) {
    verdict.append(`${grouped(news)} to look at`);
  } else if (problems.length) {
    verdict.append('could not run as asked');
  } else {
    verdict.append(passed + known ? 'all as expected' : 'everything was skipped');
  }
  verdict.className = news || problems.length || !(passed + known) ? 'news' : 'pass';
  byId('totals').append(
      `${grouped(passed)} passed, ${grouped(count(isFailure))} failed`,
      known ? ` (${grouped(known)} known)` : '',
      `, ${grouped(count((cell) => cell?.status === 'skip'))} skipped`);
  for (const text of problems) byId('problems').append(element('pre', '', text));

  for (const run of about.runs) byId('about').append(factList(run));
  for (const {buildId, untested, ...device} of about.devices) {
    const facts = {...device, 'build id': buildId, 'extensions that no test covers': untested.join(' ')};
    byId('about').append(factList(facts));
  }
  for (const text of about.notices) byId('about').append(element('pre', '', text));
}

// One test

/** @param {Attachment} file */
function attachment(file) {
  const link = element('a', '', file.path.split('/').pop() ?? '');
  link.setAttribute('href', './' + file.path.split('/').map(encodeURIComponent).join('/'));
  if (!file.png) return element('figure', '', link);
  const picture = new Image();
  picture.src = 'data:image/png,' + file.png.replace(/../g, '%$&');
  picture.alt = link.textContent ?? '';
  return element('figure', '', picture, element('figcaption', '', picture.alt.replace('.png', '')));
}

/** @param {string} command */
function copyButton(command) {
  const button = element('button', '', 'Copy the rerun command');
  button.onclick = () => navigator.clipboard.writeText(command);
  return button;
}

/** @param {Cell} cell @param {number} column */
function cellDetails(cell, column) {
  const {text, rerun, notes = [], figures = [], files = []} = cell.more;
  const device = about.devices[column];
  const lines = figures.map(([name, value, unit]) => `${name}: ${Number(value.toPrecision(4))} ${unit}`);
  return element('section', '',
      element('h3', '', `${device.platform} ${device.driver}: `,
          element('span', styleOf(cell), labelOf(cell)),
          element('small', '', ` ${grouped(cell.checks)} checks in ${cell.seconds} s`)),
      element('pre', '', (text ?? '') + [...lines, ...notes].join('\n')),
      element('div', 'pictures', ...files.map(attachment)),
      rerun ? copyButton(rerun) : '');
}

/** @param {(Node|string)[]} children */
function wideCell(...children) {
  const cell = element('td', '', ...children);
  cell.setAttribute('colspan', String(about.devices.length + 1));
  return cell;
}

/**
 * Makes a row open and close with a click or the keyboard.
 * @param {HTMLElement} row @param {boolean} open @param {(open: boolean) => void} show
 */
function makeFolding(row, open, show) {
  const update = () => {
    row.querySelector('button')?.setAttribute('aria-expanded', String(open));
    show(open);
  };
  row.onclick = () => {
    open = !open;
    update();
  };
  update();
}

/** A passing built-in's worst error, against its limit if it has one. @param {Cell|null} cell */
function errorGauge(cell) {
  if (cell?.status !== 'pass' || !cell.more.worst) return '';
  const {error, limit, unit} = cell.more.worst;
  const [shownError, shownLimit] = [error, limit].map((value) => Number(value.toPrecision(3)));
  if (!limit) return element('small', '', ` ${shownError}\u00a0${unit}`);
  const meter = document.createElement('meter');
  meter.value = error / limit;
  return element('small', '', ' ', meter, ` ${shownError}\u00a0of\u00a0${shownLimit}\u00a0${unit}`);
}

/** @param {HTMLElement} body @param {Test} test @param {boolean} open */
function appendTest(body, test, open) {
  const row = element('tr', 'test', element('th', 'name', element('button', '', test.name)),
      ...test.cells.map((cell) => element('td', styleOf(cell), labelOf(cell), errorGauge(cell))));
  const details = element('tr', 'details');
  body.append(row);
  makeFolding(row, open, (isOpen) => {
    if (!isOpen) return details.remove();
    const columns = [...test.cells.keys()];
    columns.sort((a, b) => Number(isNews(test.cells[b])) - Number(isNews(test.cells[a])));
    details.replaceChildren(wideCell(...columns.map((column) => {
      const cell = test.cells[column];
      return cell === null ? '' : cellDetails(cell, column);
    })));
    row.after(details);
  });
}

// Groups

/** @param {HTMLElement} body @param {Test[]} members @param {boolean} open */
function appendPage(body, members, open) {
  for (const test of members.slice(0, ROWS_PER_PAGE)) appendTest(body, test, open);
  const rest = members.slice(ROWS_PER_PAGE);
  if (rest.length === 0) return;
  const button = element('button', 'more', `Show more of the other ${grouped(rest.length)}`);
  const row = element('tr', '', wideCell(button));
  button.onclick = () => {
    row.remove();
    appendPage(body, rest, open);
  };
  body.append(row);
}

/** @param {Test[]} members @param {number} column */
function groupCell(members, column) {
  /** @type {Record<string, number>} */
  const counts = {news: 0, known: 0, pass: 0, skip: 0, absent: 0};
  for (const test of members) ++counts[styleOf(test.cells[column])];
  const present = Object.entries(counts).filter(([, count]) => count);
  return element('td', '', ...present.flatMap(([style, count], index) =>
    [index ? ', ' : '', element('span', style, `${grouped(count)}\u00a0${style}`)]));
}

/** @param {string} title @param {Test[]} members @param {boolean} open @param {boolean} withDetails */
function appendGroup(title, members, open, withDetails) {
  const row = element('tr', 'group',
      element('th', '', element('button', '', `${title} (${grouped(members.length)})`)),
      ...[...about.devices.keys()].map((column) => groupCell(members, column)));
  const body = element('tbody', '', row);
  byId('matrix').append(body);
  makeFolding(row, open, (isOpen) => {
    body.replaceChildren(row);
    if (isOpen) appendPage(body, members, withDetails);
  });
}

/** @type {Record<string, (test: Test) => boolean>} */
const filters = {
  all: () => true,
  news: (test) => test.cells.some(isNews),
  failures: (test) => test.cells.some(isFailure),
  skips: (test) => test.cells.some((cell) => cell?.status === 'skip'),
  differences: (test) => test.cells.some((cell) => cell?.status !== test.cells[0]?.status),
};

/** @param {Test} test @param {string} word */
function mentions(test, word) {
  return test.name.includes(word) ||
      test.cells.some((cell) => cell?.more.text?.toLowerCase().includes(word));
}

function showMatrix() {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter((word) => word);
  const shown = tests.filter(filters[byId('show').value])
      .filter((test) => words.every((word) => mentions(test, word)));
  byId('shown').textContent = `${grouped(shown.length)} of ${grouped(tests.length)} tests`;

  const heads = about.devices.map((/** @type {Record<string, string>} */ device) =>
    element('th', '', device.platform, element('small', '', device.name),
        element('small', '', device.driver)));
  byId('matrix').replaceChildren(
      element('thead', '', element('tr', '', element('th', '', 'Test'), ...heads)));

  const news = shown.filter(filters.news);
  if (news.length) appendGroup('News', news, true, news.length <= OPEN_DETAILS_UP_TO);
  if (news.length === shown.length) return;

  /** @type {Map<string, Test[]>} */
  const groups = new Map();
  for (const test of shown) {
    const group = test.name.split('.')[0];
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)?.push(test);
  }
  const open = shown.length <= ROWS_PER_PAGE || groups.size === 1;
  for (const [title, members] of groups) appendGroup(title, members, open, shown.length === 1);
}

byId('filters').oninput = showMatrix;
byId('filters').onsubmit = (event) => event.preventDefault();
showHeader();
showMatrix();
