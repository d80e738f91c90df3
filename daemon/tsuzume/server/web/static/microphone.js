// Sends the browser's microphone to /audio.

import { setMeter } from "./gauges.js";
import { address, byId, fill, words } from "./page.js";
import { Link } from "./socket.js";
import { SAMPLE_RATE, Tape } from "./tape.js";

const MOST_UNSENT_BYTES = 1 << 20;

/** Calls `onChunk` with each tenth of a second as 16-bit PCM. Returns the function that stops it. */
async function capture(onChunk, onEnded) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, echoCancellation: false } });
  // At the device's own rate, since not every browser can join a microphone to a context at another.
  const context = new AudioContext();
  const stop = () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
  try {
    await context.audioWorklet.addModule(new URL("pcm-worklet.js", import.meta.url));
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
    const encoder = new AudioWorkletNode(context, "pcm", { ...mono, processorOptions: { rate: SAMPLE_RATE } });
    const lowPass = () => new BiquadFilterNode(context, { frequency: 0.45 * SAMPLE_RATE, Q: -3 });
    context.createMediaStreamSource(stream).connect(lowPass()).connect(lowPass()).connect(encoder);
    encoder.port.onmessage = ({ data }) => onChunk(data);
    stream.getTracks()[0].onended = onEnded;
  } catch (error) {
    stop();
    throw error;
  }
  return stop;
}

export function offerMicrophone() {
  const [button, language] = ["listen", "spoken"].map(byId);
  const say = (text) => (byId("microphone-status").textContent = text);
  let tape;
  let link;
  let stopCapture;

  function showListening(on) {
    button.textContent = on ? words.stop_listening : words.listen;
    button.classList.toggle("recording", on);
    language.disabled = on;
    setMeter(byId("loudness"), 0);
  }

  function send({ pcm, peak }) {
    if (!link) return;
    setMeter(byId("loudness"), Math.sqrt(peak));
    tape.add(pcm);
    while (tape.waiting && link.open && link.unsentBytes < MOST_UNSENT_BYTES) link.send(tape.next());
  }

  /** The daemon captions whatever it has been sent once the socket closes. */
  function stop(reason = "") {
    stopCapture();
    link.close();
    link = tape = null;
    showListening(false);
    say(reason);
  }

  async function start() {
    stopCapture = await capture(send, () => stop(words.microphone_ended));
    let problem = "";
    tape = new Tape();
    link = new Link(() => address("audio", { lang: language.value, echo: 1 }), {
      opened: () => say(words.listening),
      lost(refused, stopped) {
        if (refused) return stop(problem);
        // After any other break the daemon may be captioning what it was sent, which must not be said twice.
        tape.rewind(stopped);
        say(words.microphone_lost);
      },
      messages: {
        heard: ({ utterance }) => utterance.final === false || tape.heardUntil(utterance.end ?? 0),
        error: ({ message }) => say((problem = message)),
      },
    });
    showListening(true);
  }

  let starting = false;
  byId("microphone").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (link) stop();
    else if (!isSecureContext) say(words.microphone_insecure);
    else if (!starting) {
      starting = true;
      await start().catch((error) => say(fill(words.microphone_failed, error.message)));
      starting = false;
    }
  });
  addEventListener("beforeunload", (event) => link && event.preventDefault());
}
