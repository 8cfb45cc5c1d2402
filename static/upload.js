// Sends the chosen or dropped files to the API, shows progress, and opens the run.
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

const picker = part('input[type=file]', HTMLInputElement);
const zone = part('.drop', HTMLElement);
const button = part('button', HTMLButtonElement);
const progress = part('progress', HTMLProgressElement);
const statusLine = part('[role=status]', HTMLElement);
const complaint = part('[role=alert]', HTMLElement);

/** @typedef {{path: string, file: File}} Chosen */
/** @type {Chosen[]} */
let chosen = [];

/** @param {string} message */
function complain(message) {
  complaint.textContent = message;
  complaint.hidden = !message;
  progress.hidden = true;
  button.disabled = chosen.length === 0;
  statusLine.textContent = chosen.length === 1 ? chosen[0].path : chosen.length ? `${chosen.length} files` : '';
}

/** @param {Chosen[]} files */
function choose(files) {
  chosen = files;
  complain('');
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesBelow(entry) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    return [{ path: entry.fullPath.slice(1), file: await new Promise((done, fail) => source.file(done, fail)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Chosen[][]} */
  const found = [];
  // A folder is listed in batches, until an empty one.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return found.flat();
    found.push(...await Promise.all(batch.map(filesBelow)));
  }
}

/**
 * @param {DataTransferItem} item
 * @returns {Promise<Chosen[]>}
 */
async function filesOf(item) {
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  if (entry && entry.isDirectory) return filesBelow(entry);
  return file ? [{ path: file.name, file }] : [];
}

/** @param {XMLHttpRequest} request */
function finish(request) {
  const reply = request.response || {};
  if (request.status === 201 || request.status === 202) location.assign(`/runs/${reply.id}`);
  else complain(reply.detail || (request.status ? `The server answered ${request.status}.` : 'The upload was cut off.'));
}

function send() {
  const query = new URLSearchParams({ wait: '2' });
  const files = new FormData();
  const request = new XMLHttpRequest();

  new FormData(form).forEach((value, name) => value && query.set(name, String(value)));
  chosen.forEach(({ path, file }) => files.append('file', file, path));
  if (chosen.length === 1) query.set('filename', chosen[0].path);
  request.open('POST', `/api/v1/runs?${query}`);
  request.responseType = 'json';
  request.upload.onprogress = ({ loaded, total }) => {
    progress.value = loaded / (total || 1);
    statusLine.textContent = loaded < total ? `Sending, ${Math.floor(100 * progress.value)}%` : 'Checking';
  };
  request.onloadend = () => finish(request);
  complain('');
  button.disabled = true;
  progress.hidden = false;
  request.send(chosen.length === 1 ? chosen[0].file : files);
}

picker.onchange = () => choose(Array.from(picker.files || [], file => ({ path: file.name, file })));
// The whole page takes a drop: beside the zone, the browser would leave the page to show the file.
document.ondragover = event => {
  event.preventDefault();
  zone.classList.add('over');
};
document.ondragleave = () => zone.classList.remove('over');
document.ondrop = event => {
  event.preventDefault();
  zone.classList.remove('over');
  picker.value = '';
  Promise.all(Array.from(event.dataTransfer ? event.dataTransfer.items : [], filesOf))
    .then(found => choose(found.flat()), error => complain(`A file could not be read: ${error.message}`));
};
form.addEventListener('submit', event => {
  event.preventDefault();
  send();
});
form.hidden = false;
