const { readSync } = require('node:fs');

/** Blocks for one line, and gives nothing at the end. The other side must wait before it sends the next. */
exports.readLine = (descriptor) => {
  const pieces = [];
  do {
    const piece = Buffer.allocUnsafe(65_536);
    const length = readSync(descriptor, piece);
    if (length === 0) return undefined;
    pieces.push(piece.subarray(0, length));
  } while (pieces.at(-1).at(-1) !== 0x0a);
  return Buffer.concat(pieces).toString();
};
