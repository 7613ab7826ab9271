// Keeps the connection up, and passes each message on. The page knows nothing of any game.

import { Controls } from "./controls.js";
import { Drops } from "./drops.js";
import { Pictures, Sounds } from "./media.js";

const [COMMAND, PICTURE, SOUND] = [0, 1, 2];
const RETRY_MS = 500;
const SLOWEST_RETRY_MS = 4000;
const BEAT_SECONDS = 0.25;
const STALL_SECONDS = 1; // with nothing from the server, before the page says so
const LOST_SECONDS = 10; // and before it tries a new connection
const BUTTONS = { replaced: "Play here", left: "Open again", closed: "" };

const canvas = document.querySelector("canvas");
const status = document.querySelector("#status");
const stalled = document.querySelector("#stalled");
const pictures = new Pictures(canvas);
const sounds = new Sounds();
const controls = new Controls(canvas, send);
const drops = new Drops(send);
const tab = nameOfTab();

let socket = null;
let retryMs = RETRY_MS;
let unanswered = 0; // seconds. It counts beats, since a hidden page's timers sleep

// A random name that lasts through a reload, if the browser allows storage.
function nameOfTab() {
  const name = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    return (sessionStorage.playfield ??= name);
  } catch {
    return name;
  }
}

function send(type, fields = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...fields }));
}

function sendViewport() {
  const width = Math.min(1 << 16, Math.round(canvas.clientWidth * devicePixelRatio));
  send("viewport", { width, visible: !document.hidden, unanswered });
}

function beat() {
  const open = socket?.readyState === WebSocket.OPEN;
  unanswered = open ? unanswered + BEAT_SECONDS : 0;
  stalled.hidden = unanswered <= STALL_SECONDS;
  sendViewport();
  if (unanswered <= LOST_SECONDS) return;
  socket.close(); // on a dead line, the browser would take minutes to report this
  reconnect();
}

function reconnect() {
  socket = null;
  controls.release();
  pictures.after(() => say("The connection broke. Trying again"));
  setTimeout(connect, retryMs);
  retryMs = Math.min(SLOWEST_RETRY_MS, 1.5 * retryMs);
}

function say(text, button = "") {
  status.hidden = !text;
  status.firstChild.textContent = text;
  status.lastChild.textContent = button;
  status.lastChild.hidden = !button;
}

const commands = {
  state(state) {
    document.title = state.title;
    controls.apply(state);
  },
  beat() {},
  more: () => drops.sendMore(),
  play: ({ sound, gain }) => sounds.play(sound, gain),
  copy: ({ text }) => controls.copy(text),
  paste: () => controls.paste(),
  idle({ text }) {
    controls.release();
    pictures.after(() => say(text));
  },
  refusal({ reason, text }) {
    socket = null; // so that it is not opened again until the viewer asks
    controls.release();
    pictures.after(() => say(text, BUTTONS[reason] ?? "Try again"));
  },
};

function receive(data, from) {
  unanswered = 0;
  const body = new Uint8Array(data, 1);
  const kind = new Uint8Array(data)[0];
  if (kind === PICTURE) {
    pictures.draw(body);
    pictures.after(() => {
      say("");
      if (socket === from) send("seen");
    });
  } else if (kind === SOUND) {
    sounds.add((body[0] << 8) | body[1], data.slice(3));
  } else if (kind === COMMAND) {
    const command = JSON.parse(new TextDecoder().decode(body));
    commands[command.type](command);
  }
}

function connect() {
  const own = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket = own;
  own.binaryType = "arraybuffer";
  own.onopen = () => {
    retryMs = RETRY_MS;
    say("Starting");
    send("hello", { tab });
    sendViewport();
  };
  own.onmessage = (event) => socket === own && receive(event.data, own);
  own.onclose = () => socket === own && reconnect();
}

status.lastChild.onclick = () => {
  say("Connecting");
  connect();
};
document.addEventListener("visibilitychange", sendViewport);
new ResizeObserver(sendViewport).observe(canvas);
setInterval(beat, 1000 * BEAT_SECONDS);
connect();
