// Reads what was chosen or dropped, and packs a folder as a tar archive.

/** @typedef {{path: string, file: File}} Chosen */

const BLOCK = 512;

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

/** @param {DataTransferItemList} items */
export async function filesDropped(items) {
  return (await Promise.all(Array.from(items, filesOf))).flat();
}

/**
 * @param {HTMLInputElement} picker
 * @returns {Chosen[]}
 */
export function filesPicked(picker) {
  return Array.from(picker.files || [], file => ({ path: file.webkitRelativePath || file.name, file }));
}

/**
 * Gives a GNU tar header, the content, and the padding to a whole block.
 * @param {string} type
 * @param {Blob} content
 * @returns {BlobPart[]}
 */
function tarEntry(type, content) {
  const header = new Uint8Array(BLOCK);
  /** @type {(offset: number, text: string) => void} */
  const put = (offset, text) => header.set(new TextEncoder().encode(text), offset);

  put(0, '././@LongLink');
  put(100, '0000644');
  put(124, content.size.toString(8).padStart(11, '0'));
  put(148, ' '.repeat(8));
  put(156, type);
  put(257, 'ustar  ');
  put(148, `${header.reduce((sum, byte) => sum + byte, 0).toString(8).padStart(6, '0')}\0`);
  return [header, content, new Uint8Array(-content.size & (BLOCK - 1))];
}

/**
 * The archive only refers to the files, which the browser reads as it sends them. Each name has an
 * entry of its own, of type L, so that it may have any length.
 * @param {Chosen[]} files
 */
export function tarOf(files) {
  const parts = files.flatMap(({ path, file }) => [...tarEntry('L', new Blob([path, '\0'])), ...tarEntry('0', file)]);
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}
