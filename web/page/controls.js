// Sends the mouse, touches, keys and text, and follows the window's wishes for them.

const MOVE_MS = 12; // between two reports of the pointer's motion
const WHEEL_NOTCH = 50; // pixels of scrolling
const MAX_TEXT = 640;
const BUTTONS = [1, 2, 3]; // pygame's numbers for left, middle and right
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
const SHORTCUTS = /^(Key[ACSXYZ]|Backspace)$/; // the game's, with Ctrl. The rest are the browser's
const BROWSER_KEYS = /^(F5|F12)$/;
// The field always holds this, or an on-screen keyboard would not report Backspace.
const FILLER = " ";

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const ignore = () => {};

export class Controls {
  constructor(canvas, send) {
    this.canvas = canvas;
    this.send = send;
    this.field = document.querySelector("input");
    this.hint = document.querySelector("#hint");
    this.wanted = { capture: false, fullscreen: false, typing: null };
    this.motion = null; // not yet sent
    this.movedAt = 0;
    this.scrolled = 0;
    this.touching = false; // whether the last pointer was a finger
    this.pressed = new Map(); // the keys that are down, by code, other than modifiers
    this.listenToPointer();
    this.listenToKeys();
    this.listenToText();
    if (window.top === window) canvas.focus(); // in a notebook, the cell keeps the keyboard
  }

  get locked() {
    return document.pointerLockElement === this.canvas;
  }

  // `typing` is null, or the text field's box in shares of the picture.
  apply({ capture, fullscreen, typing }) {
    this.wanted = { capture, fullscreen, typing };
    if (typing) {
      const [left, top, width, height] = typing.map((share) => `${100 * share}%`);
      Object.assign(this.field.style, { left, top, width, height });
    }
    if (!capture && this.locked) document.exitPointerLock();
    if (!fullscreen && document.fullscreenElement) document.exitFullscreen();
    if (document.hasFocus()) this.focus();
    if (navigator.userActivation?.isActive) this.askBrowser();
    this.showHint();
  }

  release() {
    this.apply({ ...this.wanted, capture: false, typing: null });
  }

  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      this.field.value = text; // a page on plain http has only the older way
      this.field.focus();
      this.field.select();
      document.execCommand("copy");
      this.field.value = FILLER;
      this.focus();
    }
  }

  paste() {
    navigator.clipboard?.readText().then((text) => this.sendText(text.trim()), ignore);
  }

  // A browser grants these only just after a click or a key.
  askBrowser() {
    if (this.wanted.capture && !this.locked && !this.touching) {
      this.canvas.requestPointerLock?.()?.catch(ignore);
    }
    if (this.wanted.fullscreen && !document.fullscreenElement) {
      document.documentElement.requestFullscreen?.().catch(ignore);
    }
  }

  showHint() {
    this.hint.hidden = !this.wanted.capture || this.locked || this.touching;
  }

  focus() {
    const target = this.wanted.typing ? this.field : this.canvas;
    if (document.activeElement === target) return;
    this.field.value = FILLER;
    target.focus({ preventScroll: true });
  }

  listenToPointer() {
    const on = (type, listener) => this.canvas.addEventListener(type, listener, { passive: false });
    on("contextmenu", (event) => event.preventDefault());
    on("mousedown", (event) => event.preventDefault()); // or the text field would lose the focus
    on("pointerdown", (event) => this.onButton(event, true));
    on("pointerup", (event) => this.onButton(event, false));
    on("pointercancel", () => this.send("blur"));
    on("pointermove", (event) => {
      if (!event.isPrimary) return;
      // A second button that changes while one is held is reported as a motion.
      if (event.button < 0) this.onMove(event);
      else this.onButton(event, Boolean(event.buttons & [1, 4, 2][event.button]));
    });
    on("pointerleave", (event) => {
      this.sendMotion();
      if (event.isPrimary && !this.locked) this.send("pointer", { action: "leave" });
    });
    on("wheel", (event) => this.onWheel(event));
    document.addEventListener("pointerlockchange", () => {
      // Escape frees the pointer, and the browser keeps that key to itself.
      if (!this.locked && this.wanted.capture && document.hasFocus()) this.tap("Escape");
      this.showHint();
    });
    document.addEventListener("fullscreenchange", () => {
      this.wanted.fullscreen = Boolean(document.fullscreenElement);
      this.send("fullscreen", { on: this.wanted.fullscreen });
    });
  }

  placeOf(event) {
    const x = clamp(event.offsetX / this.canvas.clientWidth, -1, 2); // also when it is turned
    const y = clamp(event.offsetY / this.canvas.clientHeight, -1, 2);
    return { x: +x.toFixed(4), y: +y.toFixed(4), touch: event.pointerType === "touch" };
  }

  onMove(event) {
    const waiting = this.motion;
    const looks = this.locked || !this.wanted.capture || event.pointerType === "touch";
    const dx = clamp((waiting?.dx ?? 0) + looks * event.movementX, -4096, 4096) || 0;
    const dy = clamp((waiting?.dy ?? 0) + looks * event.movementY, -4096, 4096) || 0;
    this.motion = { action: "move", ...this.placeOf(event), dx, dy };
    if (!waiting) setTimeout(() => this.sendMotion(), this.movedAt + MOVE_MS - performance.now());
  }

  sendMotion() {
    if (!this.motion) return;
    this.send("pointer", this.motion);
    this.motion = null;
    this.movedAt = performance.now();
  }

  onButton(event, down) {
    if (!event.isPrimary || !(event.button in BUTTONS)) return;
    const place = this.placeOf(event);
    this.touching = place.touch;
    this.sendMotion();
    if (down && !this.locked) this.canvas.setPointerCapture(event.pointerId);
    // A tablet opens its keyboard only if the field gets the focus during a touch.
    if (place.touch && !down && this.wanted.typing) this.field.blur();
    this.focus();
    const onlyLocks = down && !place.touch && this.wanted.capture && !this.locked;
    if (down !== place.touch) this.askBrowser();
    if (onlyLocks) return;
    if (down && place.touch) this.send("pointer", { action: "move", ...place });
    this.send("pointer", { action: down ? "down" : "up", ...place, button: BUTTONS[event.button] });
  }

  onWheel(event) {
    if (event.ctrlKey || !document.hasFocus()) return; // zooming, or scrolling past in a notebook
    event.preventDefault();
    this.scrolled -= event.deltaMode ? Math.sign(event.deltaY) * WHEEL_NOTCH : event.deltaY;
    if (Math.abs(this.scrolled) < WHEEL_NOTCH) return;
    this.send("wheel", { notches: Math.sign(this.scrolled) });
    this.scrolled = 0;
  }

  listenToKeys() {
    addEventListener("keydown", (event) => this.onKey(event, true));
    addEventListener("keyup", (event) => this.onKey(event, false));
    addEventListener("blur", () => this.send("blur"));
  }

  onKey(event, down) {
    const { key = "" } = event;
    const code = event.code || key; // an on-screen keyboard gives no code
    if (event.isComposing || event.keyCode === 229 || event.target.tagName === "BUTTON") return;
    const shortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const isModifier = MODIFIERS.includes(key);
    if (down && BROWSER_KEYS.test(code)) return;
    if (down && event.altKey && !event.ctrlKey && /^\d$/.test(key)) return; // Firefox changes tabs
    if (down && shortcut && !isModifier && !SHORTCUTS.test(code)) return;
    const types = [...key].length === 1 && !shortcut;
    if (!((types || key === "Dead") && event.target === this.field)) event.preventDefault();
    if (code === "F11") {
      if (down) this.apply({ ...this.wanted, fullscreen: !document.fullscreenElement });
      return;
    }
    const held = MODIFIERS.filter((name) => event.getModifierState(name));
    if (!event.repeat) this.send("key", { down, code, key, held });
    if (down && !isModifier) this.pressed.set(code, key);
    else this.pressed.delete(code);
    if (!down && key === "Meta") this.releaseKeys(held);
    // The game may have opened a text field that this page has not yet heard of.
    if (down && types && !event.repeat && event.target !== this.field) this.sendText(key);
  }

  // A Mac does not report a key that is let go while Cmd is down.
  releaseKeys(held) {
    for (const [code, key] of this.pressed) this.send("key", { down: false, code, key, held });
    this.pressed.clear();
  }

  tap(code) {
    for (const down of [true, false]) this.send("key", { down, code, key: code });
  }

  listenToText() {
    const typed = () => this.field.value.slice(FILLER.length);
    const settle = () => {
      if (!this.field.value) this.tap("Backspace");
      this.sendText(typed());
      this.field.value = FILLER;
    };
    this.field.addEventListener("input", (event) => {
      if (event.isComposing) this.send("text", { text: shortened(typed()), composing: true });
      else settle();
    });
    this.field.addEventListener("compositionend", () => {
      this.send("text", { text: "", composing: true });
      settle();
    });
    addEventListener("paste", (event) => {
      event.preventDefault();
      this.sendText(event.clipboardData.getData("text").trim());
    });
  }

  sendText(text) {
    if (text) this.send("text", { text: shortened(text) });
  }
}

// Half of a surrogate pair is not text, and the server would refuse it.
function shortened(text) {
  return text.slice(0, MAX_TEXT).replace(/\p{Surrogate}/gu, "");
}
