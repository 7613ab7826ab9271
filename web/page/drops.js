// Sends a file that is dropped on the page, in pieces that fit in a message.

const PIECE = 2400; // bytes
const AHEAD = 16; // pieces that may be on their way, once the server has taken the first
const MAX_FILE = 32 << 20;

export class Drops {
  constructor(send) {
    this.send = send;
    this.file = null;
    // Left to itself, the browser would leave the game and open the file.
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", async (event) => {
      event.preventDefault();
      const [file] = event.dataTransfer.files;
      if (!file) return;
      const bytes = file.size <= MAX_FILE && (await file.arrayBuffer().catch(() => null));
      if (!bytes) return alert("Drop one file, of at most 32 MB.");
      this.file = { name: [...file.name].slice(-80).join(""), bytes, start: 0 };
      this.sendPiece();
    });
  }

  sendMore() {
    const count = this.file?.start === PIECE ? AHEAD : 1;
    for (let sent = 0; sent < count && this.file; sent++) this.sendPiece();
  }

  sendPiece() {
    const { name, bytes, start } = this.file;
    const data = btoa(String.fromCharCode(...new Uint8Array(bytes.slice(start, start + PIECE))));
    this.send("piece", { name, size: bytes.byteLength, start, data });
    this.file.start += PIECE;
    if (this.file.start >= bytes.byteLength) this.file = null;
  }
}
