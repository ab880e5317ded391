/** Plays the app's own mix, from a little ahead of time. */

import type { Visit } from "core";
import type { Assets } from "./files";

const PUB_SOUNDS = ["voice/murmur.opus", "voice/jukebox.opus"];
/** The sound that is kept ready must outlast a frame. */
const LEAST_LEAD_S = 0.09;
const MOST_LEAD_S = 0.6;
const FRAMES_OF_LEAD = 2.5;
const BLOCK_FRAMES = 1024;

export class Speaker {
  private context: AudioContext | null = null;
  private isMixing = false;
  /** The sample at which the next block starts. */
  private next = 0;
  private lastS = 0;
  private leadS = LEAST_LEAD_S;

  constructor(
    private readonly visit: Visit,
    private readonly assets: Assets,
  ) {
    // A browser allows sound only from a gesture.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => void this.start());
    document.addEventListener("visibilitychange", () => {
      void (document.hidden ? this.context?.suspend() : this.context?.resume());
    });
  }

  private async start(): Promise<void> {
    const context = (this.context ??= new AudioContext());
    void context.resume();
    if (this.isMixing) return;
    this.isMixing = true;
    await Promise.all(PUB_SOUNDS.map((path) => this.assets.fetch(path)));
    this.isMixing = !PUB_SOUNDS.some((path) => this.assets.failed.has(path));
    if (this.isMixing) this.visit.startSound(context.sampleRate);
  }

  /** How long it is until what is mixed next is heard. */
  latencyS(): number {
    const { context } = this;
    if (context?.state !== "running") return 0;
    return Math.max(0, this.next / context.sampleRate - context.currentTime) + (context.outputLatency || 0);
  }

  /** To be called after each frame. */
  play(): void {
    const { context } = this;
    if (context?.state !== "running") return;
    const { currentTime, sampleRate } = context;
    const neededS = FRAMES_OF_LEAD * (currentTime - this.lastS);
    this.leadS = Math.min(MOST_LEAD_S, Math.max(LEAST_LEAD_S, neededS, 0.99 * this.leadS));
    this.lastS = currentTime;
    this.next = Math.max(this.next, Math.ceil(currentTime * sampleRate));
    const length = BLOCK_FRAMES * Math.ceil(((currentTime + this.leadS) * sampleRate - this.next) / BLOCK_FRAMES);
    if (length <= 0) return;
    const samples = this.visit.mix(length);
    const buffer = new AudioBuffer({ length, sampleRate, numberOfChannels: 2 });
    for (const channel of [0, 1]) {
      const ofChannel = samples.filter((_, index) => index % 2 === channel);
      buffer.copyToChannel(ofChannel, channel);
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.next / sampleRate);
    this.next += length;
  }
}
