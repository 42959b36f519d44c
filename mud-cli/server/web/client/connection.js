// The WebSocket, which comes back by itself unless the server has said goodbye.

const GOODBYE = 1000;
const FIRST_WAIT = 500;
const LONGEST_WAIT = 15_000;
const QUIET = 25_000;

/**
 * @typedef {{ text: string, style: string, colour?: string, command?: string, thing?: number }} Span
 * @typedef {{ type: "text", text: string, spans: Span[], view?: boolean }
 *   | { type: "prompt", text: string, secret: boolean }
 *   | { type: "data", package: string, data: any }} Message
 * @typedef {"connected" | "connecting" | "closed"} Status
 */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #wait = FIRST_WAIT;
  #timer = 0;
  #receive;
  #changed;

  /**
   * @param {(message: Message) => void} receive
   * @param {(status: Status) => void} changed
   */
  constructor(receive, changed) {
    this.#receive = receive;
    this.#changed = changed;
  }

  open() {
    this.#changed("connecting");
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    socket.onopen = () => this.#changed("connected");
    socket.onclose = (event) => this.#lost(event.code);
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      // A server that is full also answers, but does not get as far as this.
      if (message.package === "Mud.Hello") this.#wait = FIRST_WAIT;
      this.#watch();
      this.#receive(message);
    };
    this.#watch();
  }

  /**
   * @param {object} message
   * @returns {boolean} whether it could be sent
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** A browser does not notice a link that has died, as when a phone changes networks. */
  #watch() {
    this.#after(QUIET, () => {
      this.send({ type: "data", package: "Core.Ping" });
      this.#after(QUIET, () => this.#lost(0));
    });
  }

  /** @param {number} code */
  #lost(code) {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    clearTimeout(this.#timer);
    this.#changed(code === GOODBYE ? "closed" : "connecting");
    if (code === GOODBYE) return;
    // Spread out, so that a restarted server is not met by everyone at once.
    this.#after(this.#wait * (1 + Math.random()), () => this.open());
    this.#wait = Math.min(this.#wait * 2, LONGEST_WAIT);
  }

  /**
   * @param {number} delay
   * @param {() => void} then
   */
  #after(delay, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, delay);
  }
}
