// Draws the pictures and plays the sounds. web/pictures.py describes a picture's message.

const [COLUMNS, ROWS] = [16, 9];

export class Pictures {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { alpha: false });
    this.queue = Promise.resolve();
  }

  // Decoding starts at once, but pictures are drawn in the order in which they came.
  draw(bytes) {
    const side = bytes[0];
    const decoded = Promise.all([...partsOf(bytes)].map(decode));
    this.after(async () => {
      const parts = await decoded;
      if (this.canvas.width !== COLUMNS * side) {
        this.canvas.width = COLUMNS * side;
        this.canvas.height = ROWS * side;
      }
      for (const { indexes, image } of parts) {
        indexes.forEach((index, at) => {
          const [x, y] = [(index % COLUMNS) * side, Math.floor(index / COLUMNS) * side];
          this.context.drawImage(image, 0, at * side, side, side, x, y, side, side);
        });
        image.close();
      }
    });
  }

  // Runs `work` once every picture so far has been drawn.
  after(work) {
    this.queue = this.queue.then(work).catch(console.error);
  }
}

function* partsOf(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  for (let at = 1; at < bytes.length; ) {
    const indexes = bytes.subarray(at + 1, at + 1 + bytes[at]);
    const start = at + 1 + indexes.length + 4;
    at = start + view.getUint32(start - 4);
    yield { indexes, jpeg: bytes.subarray(start, at) };
  }
}

async function decode({ indexes, jpeg }) {
  return { indexes, image: await createImageBitmap(new Blob([jpeg], { type: "image/jpeg" })) };
}

export class Sounds {
  constructor() {
    this.decoder = new OfflineAudioContext(1, 1, 44100);
    this.buffers = new Map();
    this.context = null;
    // A browser allows sound only after the viewer has done something.
    for (const gesture of ["pointerdown", "pointerup", "keydown"]) {
      addEventListener(gesture, () => (this.context ??= new AudioContext()).resume(), true);
    }
  }

  add(number, wav) {
    this.buffers.set(number, this.decoder.decodeAudioData(wav));
  }

  async play(number, gain) {
    const buffer = await this.buffers.get(number);
    if (!buffer || this.context?.state !== "running") return;
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(new GainNode(this.context, { gain })).connect(this.context.destination);
    source.start();
  }
}
