// Sends the chosen or dropped files to the API, shows progress, and opens the run.
import { filesDropped, filesPicked, tarOf } from './files.js';

/** @typedef {import('./files.js').Chosen} Chosen */

const ARCHIVE_NAME = /\.(tar(\.\w+)?|t[gx]z|tzst|tbz2?|zip|7z|whl|deb|rpm)$/i;
const MAX_SUITE_LENGTH = 200;

const form = /** @type {HTMLFormElement} */ (document.getElementById('upload'));

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function part(selector, type) {
  const element = form.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the form has no ${selector}`);
  return element;
}

const pickers = [part('[multiple]', HTMLInputElement), part('[webkitdirectory]', HTMLInputElement)];
const project = part('[name=project]', HTMLInputElement);
const base = part('[name=base]', HTMLInputElement);
const branch = part('[name=branch]', HTMLInputElement);
const workload = part('#workload', HTMLInputElement);
const zone = part('.drop', HTMLElement);
const effect = part('#effect', HTMLElement);
const button = part('button', HTMLButtonElement);
const progress = part('progress', HTMLProgressElement);
const statusLine = part('[role=status]', HTMLElement);
const complaint = part('[role=alert]', HTMLElement);

/** @type {Chosen[]} */
let chosen = [];

/** @param {HTMLInputElement} field */
function valueOf(field) {
  return field.value.trim() || field.placeholder;
}

function isPullRequest() {
  return valueOf(branch).startsWith('pr/');
}

/** Says what the run will do to history. Only a trial or a pull request has a base unless the user gives one. */
function showEffect() {
  const known = Array.from(part('datalist', HTMLDataListElement).options).find(each => each.value === valueOf(project));
  const defaultBranch = known && known.dataset.branch;
  const kind = valueOf(branch) === branch.placeholder ? 'trial' : 'pull request';

  base.placeholder = !isPullRequest() ? '' : defaultBranch || 'main';
  effect.className = `notice ${isPullRequest() ? 'plain' : 'warning'}`;
  effect.textContent = isPullRequest()
    ? `This is a ${kind}. It is compared with ${valueOf(base)}, and leaves ${valueOf(base)} as it is.`
    : `This becomes the newest run of ${valueOf(branch)}. Send the whole tree: what it lacks counts as fixed.`;
}

/** Gives the names of the folders and files that were chosen themselves. */
function topNames() {
  return [...new Set(chosen.map(({ path }) => path.split('/')[0]))].sort();
}

function isOneFolder() {
  return topNames().length === 1 && chosen.every(({ path }) => path.includes('/'));
}

/**
 * Spells out control characters and overrides of direction, as the daemon's pages do.
 * @param {string} text
 */
function printable(text) {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    each => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * Makes the form ready to send.
 * @param {(string | Node)[]} message what went wrong, if anything did
 */
function rest(...message) {
  const count = `${chosen.length} file${chosen.length === 1 ? '' : 's'}`;

  complaint.replaceChildren(...message.map(each => typeof each === 'string' ? printable(each) : each));
  complaint.hidden = message.length === 0;
  progress.hidden = true;
  button.disabled = chosen.length === 0;
  statusLine.textContent = printable(
    isOneFolder() ? `${topNames()[0]}, ${count}` : chosen.length > 1 ? count : topNames().join());
  showEffect();
}

/** @param {Chosen[]} files */
function choose(files) {
  const wanted = files.filter(({ path }) => !path.split('/').includes('.git'));
  const repeated = wanted.map(({ path }) => path).sort().find((path, at, paths) => path === paths[at + 1]);

  chosen = repeated ? [] : wanted;
  if (repeated) rest(`Two files are called ${repeated}. Choose a folder that holds both, or rename one.`);
  else rest(...chosen.length ? [] : ['There is no file in that.']);
}

/**
 * A folder goes as `kernelgate submit` sends it, so its findings have the same fingerprints. Loose
 * files get a suite of their own, so that they never stand for a whole tree.
 * @param {URLSearchParams} query
 */
function bodyFor(query) {
  const names = topNames();
  const files = new FormData();
  const log = filesPicked(workload);

  if (isOneFolder() || (chosen.length === 1 && ARCHIVE_NAME.test(names[0]))) query.set('find-suite', 'true');
  else if (!query.has('suite')) query.set('suite', Array.from(names.join(' ')).slice(0, MAX_SUITE_LENGTH).join(''));
  if (log.length) query.set('workload', log[0].path);
  if (isOneFolder() || chosen.length === 1) {
    // Beside a log, an archive travels inside another, so that it stays the target.
    const isTar = isOneFolder() || log.length > 0;
    query.set(isTar ? 'target' : 'filename', names[0]);
    return isTar ? tarOf([...log, ...chosen]) : chosen[0].file;
  }
  [...log, ...chosen].forEach(({ path, file }) => files.append('file', file, path));
  return files;
}

/** @param {XMLHttpRequest} request */
function finish(request) {
  const reply = request.response || {};
  const open = () => location.assign(`/runs/${reply.id}`);
  const signIn = Object.assign(document.createElement('a'), { href: '/sign-in', target: '_blank', text: 'Sign in in a new tab' });

  // Most runs end within moments, and their page then opens with the verdict.
  if (reply.id) fetch(`/api/v1/runs/${reply.id}?wait=2`, { method: 'HEAD' }).then(open, open);
  else if (request.status === 401) rest('You have been signed out. ', signIn, ', then press Check again.');
  else if (request.status) rest(reply.detail || `The server answered ${request.status}.`);
  else rest('The upload was cut off. If a file has changed since you chose it, choose it again.');
}

function send() {
  const query = new URLSearchParams({ wait: '0' });
  const request = new XMLHttpRequest();

  rest();
  new FormData(form).forEach((value, name) => String(value).trim() && query.set(name, String(value).trim()));
  [project, base, branch].forEach(field => valueOf(field) && query.set(field.name, valueOf(field)));
  if (isPullRequest()) query.set('gate', 'new');
  const body = bodyFor(query);
  request.open('POST', `/api/v1/runs?${query}`);
  request.setRequestHeader('Prefer', 'respond-async');
  request.responseType = 'json';
  request.upload.onprogress = ({ loaded, total }) => {
    progress.value = loaded / (total || 1);
    statusLine.textContent = loaded < total ? `Sending, ${Math.floor(100 * progress.value)}%` : 'Checking';
  };
  request.onloadend = () => finish(request);
  button.disabled = true;
  progress.hidden = false;
  request.send(body);
}

// A picker is emptied, so that choosing the same files again after an edit is noticed too.
pickers.forEach(picker => picker.addEventListener('change', () => {
  choose(filesPicked(picker));
  picker.value = '';
}));
// The whole page takes a drop: beside the zone, the browser would leave the page to show the file.
document.ondragover = event => {
  event.preventDefault();
  zone.classList.add('over');
};
document.ondragleave = () => zone.classList.remove('over');
document.ondrop = event => {
  event.preventDefault();
  zone.classList.remove('over');
  if (!event.dataTransfer) return;
  filesDropped(event.dataTransfer.items).then(choose, error => rest(`A file could not be read: ${error.message}`));
};
form.addEventListener('input', showEffect);
form.addEventListener('submit', event => {
  event.preventDefault();
  send();
});
// After Back, a browser shows the page as it was left, or fills in its fields again.
window.addEventListener('pageshow', () => rest());
form.hidden = false;
