// The page as a visitor uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import axe from "axe-core";
import {
  doFirstLesson,
  frames,
  isFar,
  isNear,
  launch,
  newPage,
  open,
  ROOT,
  seconds,
  serve,
  state,
  until,
} from "./support.js";

let browser, server, exhibit;
before(async () => {
  browser = await launch();
  server = await serve({ eyes: `${ROOT}target/web` });
  exhibit = `${server.origin}/eyes/`;
});
after(() => Promise.all([browser.close(), server.close()]));

/** `down` is the butterfly's share of the stage's height. `hold` puts a pointer down at a place, or moves it there. */
async function dragNearAndFar(page, down, hold) {
  await open(page, `${exhibit}?station=near`);
  const stage = await page.locator("#picture").boundingBox();
  const at = (across) => hold(stage.x + across * stage.width, stage.y + down * stage.height);
  let across = 0.7;
  for (await at(across); (await seconds(page, 0.4)).target_distance_m > 0.12; await at((across -= 0.03))) {
    assert.ok(across > 0.2, "the butterfly did not follow");
  }
  await until(page, isNear);
  await page.locator("#description", { hasText: /turn in|Pupils close|rounds/ }).waitFor({ state: "attached" });
  await at(0.97);
  await until(page, isFar);
}

test("a mouse drags the butterfly, and the three responses follow and are described", async (t) => {
  const page = await newPage(t, browser, server.origin);
  let isDown = false;
  await dragNearAndFar(page, 0.8, async (x, y) => {
    await page.mouse.move(x, y);
    if (!isDown) await page.mouse.down();
    isDown = true;
  });
});

test("a finger does the same on a phone, whose controls are large enough and all on the screen", async (t) => {
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
  const page = await newPage(t, browser, server.origin, phone);
  const device = await page.context().newCDPSession(page);
  let type = "touchStart";
  await dragNearAndFar(page, 0.5, async (x, y) => {
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
    type = "touchMove";
  });
  assert.equal(await page.locator("#picture").evaluate((canvas) => canvas.width), 720);
  for (const button of await page.locator("#console button").all()) {
    const { x, width, height } = await button.boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && Math.min(width, height) >= 44, await button.innerText());
  }
});

test("a tool is dragged from its tray to an eye, by mouse and by finger", async (t) => {
  const page = await newPage(t, browser, server.origin, { hasTouch: true });
  const device = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
  const mouse = {
    down: ({ x, y }) => page.mouse.move(x, y).then(() => page.mouse.down()),
    move: ({ x, y }) => page.mouse.move(x, y),
    up: () => page.mouse.up(),
  };
  const finger = {
    down: (at) => touch("touchStart", at),
    move: (at) => touch("touchMove", at),
    up: () => touch("touchEnd"),
  };
  for (const [pointer, across, covered, other] of [
    [mouse, 0.52, "right", "left"],
    [finger, 0.85, "left", "right"],
  ]) {
    await open(page, `${exhibit}?station=clinic`);
    await seconds(page, 0.5);
    const tray = await page.getByRole("button", { name: "Cover" }).locator(".picture").boundingBox();
    const stage = await page.locator("#picture").boundingBox();
    await pointer.down({ x: tray.x + tray.width / 2, y: tray.y + tray.height / 2 });
    for (const down of [0.95, 0.6, 0.28]) {
      await pointer.move({ x: stage.x + across * stage.width, y: stage.y + down * stage.height });
      await seconds(page, 0.3);
    }
    await pointer.up();
    const now = await seconds(page, 0.5);
    assert.ok(now[`${covered}_light_cd_m2`] < 0.1 * now[`${other}_light_cd_m2`], JSON.stringify(now));
  }
});

test("a face is bound in a worker and then shown, and programs are linked ahead where that is offered", async (t) => {
  const page = await newPage(t, browser, server.origin);
  await page.addInitScript(() => {
    const { getExtension, linkProgram } = WebGL2RenderingContext.prototype;
    window.linked = [];
    Object.assign(WebGL2RenderingContext.prototype, {
      getExtension(name) {
        return name === "KHR_parallel_shader_compile" ? {} : getExtension.call(this, name);
      },
      linkProgram(program) {
        window.linked.push(program);
        linkProgram.call(this, program);
      },
    });
  });
  await open(page, `${exhibit}?set=station='face'%0Aface='old-man'`);
  // The fine face is asked for only once the coarse one has been received.
  await page.waitForRequest(/old-man\.glb/);
  await until(page, (now) => now.frame > 50);
  const countLinked = () =>
    page.evaluate(() => {
      const gl = document.getElementById("picture").getContext("webgl2");
      return window.linked.map((program) => gl.getProgramParameter(program, gl.LINK_STATUS));
    });
  const linked = await countLinked();
  assert.ok(linked.length > 25 && linked.every(Boolean), `${linked}`);
  await page.evaluate(() => window.ocularium.set({ station: "walk-in" }));
  await page.locator("#loading").waitFor({ state: "hidden" });
  await frames(page, 3);
  assert.deepEqual(await countLinked(), linked);
});

test("a fine face's textures are uploaded whole, a little in each frame", async (t) => {
  const page = await newPage(t, browser, server.origin, { viewport: { width: 320, height: 480 } });
  await page.addInitScript(() => {
    // Frames come as if at 60 a second, so that the governor asks for the fine face.
    let frame = 0;
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (draw) => request(() => draw((++frame * 1000) / 60));
    window.bytesByFrame = {};
    window.rowsLeft = new Map();
    const gl = WebGL2RenderingContext.prototype;
    const upload = gl.texSubImage3D;
    gl.texSubImage3D = function (...given) {
      const [, level, , top, , width, rows] = given;
      window.bytesByFrame[frame] = (window.bytesByFrame[frame] ?? 0) + 4 * width * rows;
      const texture = this.getParameter(this.TEXTURE_BINDING_2D_ARRAY);
      if (level === 0 && width === 2048 && top === 2048 - (window.rowsLeft.get(texture) ?? 2048))
        window.rowsLeft.set(texture, 2048 - top - rows);
      upload.apply(this, given);
    };
  });
  await open(page, `${exhibit}?station=face`);
  await page.evaluate(() => {
    window.bytesByFrame = {};
    window.rowsLeft.clear();
  });
  await page.waitForFunction(() => [...window.rowsLeft.values()].includes(0), null, { polling: 200 });
  const bytes = await page.evaluate(() => Object.values(window.bytesByFrame));
  assert.ok(bytes.length > 8 && Math.max(...bytes) < 2e6, `${bytes}`);
});

test("a lesson is finished by keyboard alone, across a reload", async (t) => {
  const page = await newPage(t, browser, server.origin);
  await open(page, `${exhibit}?station=face`);
  for (const name of ["Lessons", "Near and far"]) {
    await page.getByRole("button", { name }).press("Enter");
    await frames(page, 2);
  }
  await doFirstLesson(page, page.keyboard, 2);
  await open(page, page.url());
  assert.equal((await state(page)).lesson_step, 3);
  await doFirstLesson(page, page.keyboard);
  await page.locator("#console").getByText("You did 7 of 7 steps").waitFor();
});

test("the keyboard stays on a lesson's arrow as the other appears beside it, and can type a keypad's value", async (t) => {
  const page = await newPage(t, browser, server.origin);
  await open(page, `${exhibit}?lesson=1-near-and-far`);
  await page.getByRole("button", { name: "Right, or on" }).focus();
  for (const step of [2, 3]) {
    await page.keyboard.press("Enter");
    assert.equal((await frames(page, 2)).lesson_step, step);
  }

  await open(page, `${exhibit}?station=keypad`);
  for (const key of ["F4", "w", "7", "Enter"]) await page.locator("#picture").press(key);
  await page
    .locator("#console")
    .getByRole("button", { name: /\b7(\.0)?\s?°/ })
    .waitFor();
});

test("every station can be linked to, waits for what it lacks, and has no serious fault for axe", async (t) => {
  const page = await newPage(t, browser, server.origin);
  const assertSound = async (name) => {
    const { violations } = await page.evaluate(`${axe.source}; axe.run()`);
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`),
      [],
    );
  };
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...values) => {
      const made = await instantiate(...values);
      window.memory = made.exports.memory;
      return made;
    };
  });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/\.(glb|webp)$/, (route) => held.then(() => route.continue()));
  await open(page, exhibit);
  assert.ok((await state(page)).introduction_step > 0);
  await assertSound("the introduction");
  const early = ["near", "inside", "sight", "muscles", "clinic", "quiz", "face", "keypad", "welcome"];
  for (const station of [...early, "pathways", "walk-in", "avatar", "pub"]) {
    await page.evaluate((station) => window.ocularium.set({ station }), station);
    await frames(page, 2);
    assert.equal(await page.locator("#loading").isVisible(), station === "pathways", station);
    if (station === "pathways") release();
    await page.locator("#loading").waitFor({ state: "hidden" });
    if (station === "near") await page.getByRole("button", { name: "Details" }).dispatchEvent("click");
    await frames(page, 1);
    await assertSound(station);
  }
  assert.ok((await state(page)).people > 0);
  const bytes = await page.evaluate(() => performance.memory.usedJSHeapSize + window.memory.buffer.byteLength);
  t.diagnostic(`${Math.round(bytes / 1e6)} MB of the script's memory and the core's`);
  assert.ok(bytes < 500e6, `${bytes}`);
});

test("a shared link opens the same state, in the same language", async (t) => {
  const page = await newPage(t, browser, server.origin);
  await open(page, `${exhibit}?lang=de&station=face`);
  const keys = { station: "clinic", right: ["third-nerve-palsy"], target_m: [0, 0, 0.5], luminance_cd_m2: 30 };
  await page.evaluate((keys) => window.ocularium.set(keys), keys);
  await frames(page, 2);
  await page.getByRole("button", { name: "Teilen" }).dispatchEvent("click");
  assert.ok(await page.locator("#code").evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));

  const link = await page.locator("#link").inputValue();
  await page.evaluate(() => localStorage.clear());
  await open(page, link);
  const shown = await until(page, (now) => now.right_lid_gap_mm < 1 && now.left_lid_gap_mm > 7);
  assert.deepEqual([shown.target_distance_m, shown.luminance_cd_m2], [0.5, 30]);
  assert.equal(await page.locator("html").getAttribute("lang"), "de");
  await assert.rejects(
    page.evaluate(() => window.ocularium.set({ pupil: 3 })),
    /nearest name is `pupil_mm`/,
  );
});

test("a bad link or file is named in plain text, and the exhibit runs on", async (t) => {
  const page = await newPage(t, browser, server.origin);
  const fault = page.locator("#fault-text");
  for (const [query, cause] of [
    ["station=<img src=x>", "the station `<img src=x>`"],
    ["case=horners", "the nearest name is `horner`"],
    [`set=${"x".repeat(9000)}`, "more than 8000 letters"],
  ]) {
    await open(page, `${exhibit}?${query}`);
    assert.ok((await fault.innerText()).includes(cause), await fault.innerText());
    assert.equal(await page.locator("#fault img").count(), 0);
  }
  const choose = (name, text) => page.locator("#file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });
  await choose("<b>.toml", "duration_s = 1\n[[at]]\npupil = 3");
  await fault.getByText("<b>.toml: line 3").waitFor();
  await choose("me.png", "no picture");
  await fault.getByText("me.png: ").waitFor();
  await choose("far.toml", "\ufeffduration_s = 60\r\n[[at]]\r\ntarget_m = [0, 0, 3]\r\n");
  await until(page, (now) => now.target_distance_m === 3);
});

test("a dropped photograph opens the creator, and a recording downloads as the desktop's three files", async (t) => {
  const page = await newPage(t, browser, server.origin);
  await open(page, `${exhibit}?station=face`);
  const names = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  await page.getByRole("button", { name: "Teacher" }).dispatchEvent("click");
  for (const name of [/^Recording$/, /^Record$/, /^Stop/]) {
    await page.getByRole("button", { name }).first().dispatchEvent("click");
    await seconds(page, 0.3);
  }
  await until(page, () => names.length === 3);
  assert.deepEqual(names.map((name) => name.replace(/^\d{4}-\d\d-\d\d-\d{6}/, "")).sort(), [".csv", ".svg", ".toml"]);

  await page.getByRole("button", { name: "Teacher" }).dispatchEvent("click");
  const photograph = [...readFileSync(`${ROOT}assets/onward/sight.jpg`)];
  await page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "me.JPG"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, photograph);
  await page.locator(".handle").first().waitFor();
});

test("sound starts after the first gesture, and not before", async (t) => {
  const page = await newPage(t, browser, server.origin);
  await page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...values) {
      window.loudest = Math.max(window.loudest ?? 0, ...this.buffer.getChannelData(0).map(Math.abs));
      start.apply(this, values);
    };
  });
  await open(page, exhibit);
  await until(page, (now) => now.speaking === 1);
  assert.equal(await page.evaluate(() => window.loudest), undefined);
  await page.keyboard.press("Shift");
  await page.waitForFunction(() => window.loudest > 0.05);
});

test("a hidden tab rests, with its sound, and carries on when it is shown", async (t) => {
  const page = await newPage(t, browser, server.origin);
  // Playwright keeps every tab in view, so this does what a browser does to a hidden one.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    const held = [];
    window.requestAnimationFrame = (frame) => request((time) => (document.hidden ? held.push(frame) : frame(time)));
    window.hide = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      held.splice(0).forEach(requestAnimationFrame);
    };
    window.AudioContext = class extends AudioContext {
      constructor() {
        super();
        window.sound = this;
      }
    };
  });
  const untilSoundIs = (wanted) => page.waitForFunction((it) => window.sound.state === it, wanted, { polling: 100 });
  await open(page, `${exhibit}?station=face`);
  await page.keyboard.press("a");
  await untilSoundIs("running");
  await page.evaluate(() => window.hide(true));
  await untilSoundIs("suspended");
  const { frame } = await state(page);
  await new Promise((resolve) => setTimeout(resolve, 3000));
  assert.equal((await state(page)).frame, frame);
  await page.evaluate(() => window.hide(false));
  await untilSoundIs("running");
  await frames(page, 2);
});

test("a lost context comes back, and a browser with none is told why", async (t) => {
  const page = await newPage(t, browser, server.origin);
  await open(page, `${exhibit}?station=face`);
  await page.evaluate(() => {
    window.losing = document.getElementById("picture").getContext("webgl2").getExtension("WEBGL_lose_context");
    window.losing.loseContext();
  });
  await frames(page, 3);
  await page.evaluate(() => window.losing.restoreContext());
  // The middle of the picture is skin. This runs after the exhibit's own frame, while the canvas still has it.
  await page.waitForFunction(() => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(document.getElementById("picture"), 0, 0, 1, 1);
    return copy.getImageData(0, 0, 1, 1).data[0] > 40;
  });

  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await assert.rejects(open(page, exhibit), /no WebGL 2/);
  await page.getByRole("alert").getByText("offers no WebGL 2").waitFor();
});

test("under 6 MB come before the first picture", async (t) => {
  const page = await newPage(t, browser, server.origin);
  const sizes = [];
  page.on("response", (response) => sizes.push(Number(response.headers()["content-length"])));
  await page.route(/\.(glb|webp|opus)$/, () => {});
  await open(page, exhibit);
  assert.equal(await page.locator("#loading").isVisible(), false);
  const bytes = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 6e6, `${bytes}`);
});
