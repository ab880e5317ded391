//! One visit in a page: a frame's input goes in, and its picture, sound and controls come out.

use std::collections::BTreeMap;
use std::io::Cursor as Reader;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use glam::{UVec2, Vec2, uvec2};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Uint8Array;
use web_sys::{WebGl2RenderingContext, WebGlFramebuffer};

use super::faces::Unpacking;
use super::headset::{Hands, Tracked, TrackedView};
use super::pace::Pace;
use super::storage::{Errand, Storage};
use super::{faces, fetched, for_script, site};
use crate::app::bookmark::{Bookmark, Link};
use crate::app::document::Document;
use crate::app::{Action, App, Composer, FRAMES_BEFORE_LOADING, FrameInput, Options, Upload, Use, trace};
use crate::effect::Effect;
use crate::exhibit::draw::Resolution;
use crate::exhibit::panels::Figure;
use crate::exhibit::screen::TEXT_SIZE;
use crate::formats::language::{ENGLISH, message_ids};
use crate::formats::{marks, sound};
use crate::input::{Cursor, Input, Key};
use crate::mixer::{self, Mixer, PUB_SOUNDS};
use crate::scene::Scene;
use crate::stations::StationAction;
use crate::stations::quiz::QuizAction;
use crate::ui::html::Numbered;
use crate::webgl::{Renderer, Target, is_software};

/// A page is worth no coarser a picture for more frames than these. A tablet that saves power allows no more.
const PAGE_BUDGET_MS: f32 = 1000.0 / 30.0;

#[derive(Deserialize)]
struct Start {
    link: Link,
    /// As it was stored.
    bookmark: Option<String>,
    is_kiosk: bool,
    opens_exam: bool,
    reduced_motion: bool,
    seed: u64,
}

#[derive(Deserialize)]
struct PageInput {
    time_ms: f64,
    /// The local time.
    now: String,
    /// The stage's, in the page's pixels.
    size: Vec2,
    cursor: Option<(Vec2, bool)>,
    keys: Vec<(String, bool)>,
    wheel: f32,
    uses: Vec<PageUse>,
    headset: Option<Tracked>,
    /// The paths that could not be fetched.
    failed: Vec<String>,
    sound_latency_s: f64,
}

/// `action` is its number in the last document.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum PageUse {
    Press { action: usize },
    Take { action: usize },
    Drag { action: usize, place: Vec2 },
    Nudge { action: usize, way: i8 },
}

#[derive(Serialize)]
struct PageOutput {
    document: Document,
    /// For each figure, what changes when its picture does. One with none is always changing.
    figures: Vec<Option<String>>,
    language: String,
    text_scale: f32,
    /// Whether the keypad waits for a value.
    is_typing: bool,
    bookmark: Option<Bookmark>,
    score: Option<[usize; 2]>,
    /// Whether nothing can be drawn until more has been fetched.
    is_waiting: bool,
    /// Paths to fetch.
    wanted: Vec<String>,
    /// The path of a face to fetch and bind.
    face: Option<String>,
    errands: Vec<Errand>,
    /// Each hand's pulse, from 0 to 1.
    haptics: [f32; 2],
}

#[wasm_bindgen]
pub struct Visit {
    app: App,
    composer: Composer,
    /// Nothing while the context is lost.
    renderer: Option<Renderer>,
    scene: Scene,
    /// A face that has been bound goes through these in turn.
    unpacking: Option<Unpacking>,
    upload: Option<Upload>,
    storage: Storage,
    hands: Hands,
    pace: Pace,
    sound: Option<(Mixer, mixer::Renderer)>,
    /// Of the last document.
    numbered: Numbered<Action, Figure>,
    headset: Option<Tracked>,
    /// For the next frame.
    pending: FrameInput,
    frame: u64,
    /// When the last frame was, unless it stopped to load something.
    last_ms: Option<f64>,
    /// From the frame before that.
    interval: Duration,
    exam_length: usize,
    link_fault: Option<String>,
}

#[wasm_bindgen]
impl Visit {
    /// The site's first face must have been provided.
    #[wasm_bindgen(constructor)]
    pub fn new(gl: WebGl2RenderingContext, site: &str, start: &str) -> Result<Visit, JsError> {
        let start: Start = serde_json::from_str(start)?;
        let (mut site, own) = site::load(site).map_err(for_script)?;
        site.reduced_motion |= start.reduced_motion;
        let case = start.link.apply_to(&mut site);
        let site = Arc::new(site);
        let bookmark = start.bookmark.and_then(|stored| serde_json::from_str::<Bookmark>(&stored).ok());
        let introduces = bookmark.is_none() && !start.link.leads_somewhere();
        let options = Options::new(site.clone());
        let mut app =
            App::new(Options { seed: start.seed, kiosk: start.is_kiosk, introduces, is_on_page: true, ..options });
        bookmark.iter().for_each(|bookmark| app.resume(bookmark));
        let link_fault = app.follow(&start.link).and(case).err().map(|error| format!("{error:#}"));
        let opening =
            (start.opens_exam && site.exam.is_some()).then_some(StationAction::Quiz(QuizAction::OpenExam).into());
        Ok(Visit {
            app,
            composer: Composer::new(faces::provided, own, None, &site),
            renderer: Some(renderer(gl)?),
            scene: Scene::default(),
            unpacking: None,
            upload: None,
            storage: Storage::default(),
            hands: Hands::default(),
            pace: Pace::default(),
            sound: None,
            numbered: Numbered::default(),
            headset: None,
            pending: FrameInput { actions: Vec::from_iter(opening), ..FrameInput::default() },
            frame: 0,
            last_ms: None,
            interval: Duration::ZERO,
            exam_length: site.exam.as_ref().map_or(0, |exam| exam.cases.len()),
            link_fault,
        })
    }

    /// What was wrong with the link that it started from.
    #[wasm_bindgen(js_name = linkFault)]
    pub fn link_fault(&self) -> Option<String> {
        self.link_fault.clone()
    }

    #[wasm_bindgen(js_name = examLength)]
    pub fn exam_length(&self) -> usize {
        self.exam_length
    }

    #[wasm_bindgen(js_name = marksHeader)]
    pub fn marks_header() -> String {
        marks::HEADER.into()
    }

    /// These two are for when the context is lost, and when it comes back.
    pub fn lose(&mut self) {
        self.renderer = None;
    }

    pub fn restore(&mut self, gl: WebGl2RenderingContext) -> Result<(), JsError> {
        self.renderer = Some(renderer(gl)?);
        Ok(())
    }

    pub fn frame(&mut self, input: &str) -> Result<String, JsError> {
        let input: PageInput = serde_json::from_str(input)?;
        self.govern(&input);
        let frame = self.frame_input(&input);
        let output = self.app.frame(frame);
        self.frame += 1;
        self.headset = input.headset;

        if let Some((mixer, _)) = &mut self.sound {
            mixer.update(&output.soundscape, input.sound_latency_s);
        }
        let mut haptics = [0.0; 2];
        for effect in output.effects {
            match effect {
                Effect::Haptic { hand, strength } => haptics[hand] = strength,
                Effect::Cue { cue, position } => self.sound.iter_mut().for_each(|(mixer, _)| mixer.cue(cue, position)),
                Effect::Storage(request) => self.storage.request(request, &input.now),
            }
        }
        let late = fetched::missing_late();
        // A page reads each when it is first drawn, which a headset's wearer would see as a jolt.
        if self.headset.is_some() && late.is_empty() {
            self.composer.read_shared_models();
        }
        let can_load = self.frame > FRAMES_BEFORE_LOADING && self.unpacking.is_none() && self.upload.is_none();
        let face = self.composer.missing_face().filter(|_| can_load).map(faces::path);

        let document;
        (document, self.numbered) = if self.headset.is_none() { self.app.document() } else { Default::default() };
        let exhibit = &self.app.snapshot().exhibit;
        Ok(serde_json::to_string(&PageOutput {
            document,
            figures: self.numbered.figures.iter().map(still_figure).collect(),
            language: exhibit.language.tag.clone(),
            text_scale: exhibit.text_scale(),
            is_typing: exhibit.keypad.entry.is_some(),
            bookmark: self.app.bookmark(),
            score: self.app.score(),
            is_waiting: self.app.needs_late_assets() && !late.is_empty(),
            wanted: late.into_iter().chain(self.storage.wanted()).collect(),
            face,
            errands: std::mem::take(&mut self.storage.errands),
            haptics,
        })?)
    }

    /// What `bindFace` has made of the file at `path`. It is dropped if another has come to be wanted first.
    #[wasm_bindgen(js_name = receiveFace)]
    pub fn receive_face(&mut self, path: &str, bound: &Uint8Array) -> Result<(), JsError> {
        if let Some(file) = self.composer.missing_face().filter(|&file| faces::path(file) == path) {
            self.unpacking = Some(Unpacking::new(file, bound)?);
            self.last_ms = None;
        }
        Ok(())
    }

    /// On the canvas, whose size this is.
    #[wasm_bindgen(js_name = drawStage)]
    pub fn draw_stage(&mut self, width: u32, height: u32) -> Result<(), JsError> {
        let resolution = self.pace.governor.resolution();
        self.compose(Resolution::of_screen(height as f32 * resolution));
        self.draw_flat(uvec2(width, height), resolution)
    }

    /// In the canvas's bottom left corner, with words that are `text_pixels` high.
    #[wasm_bindgen(js_name = drawFigure)]
    pub fn draw_figure(&mut self, index: usize, width: u32, height: u32, text_pixels: f32) -> Result<(), JsError> {
        let pixels = uvec2(width, height);
        let size = pixels.as_vec2() * TEXT_SIZE / text_pixels;
        self.composer.resolution = Resolution::of_screen(height as f32);
        self.composer.compose_figure(
            &self.app.snapshot().exhibit,
            &self.numbered.figures[index],
            size,
            &mut self.scene,
        );
        self.draw_flat(pixels, 1.0)
    }

    /// The views of the last frame's headset.
    #[wasm_bindgen(js_name = drawViews)]
    pub fn draw_views(&mut self, framebuffer: Option<WebGlFramebuffer>) -> Result<(), JsError> {
        let resolution = self.pace.governor.resolution();
        let first = self.headset.as_ref().and_then(|headset| headset.views.first());
        let pixel_m = first.map_or(0.0, |first| first.view().pixel_m(first.size.y as f32 * resolution));
        self.compose(Resolution::of_room(pixel_m));
        let with_target = |view: &TrackedView| {
            (
                view.view(),
                Target { framebuffer: framebuffer.as_ref(), corner: view.corner, size: view.size, resolution },
            )
        };
        let views: Vec<_> = self.headset.iter().flat_map(|headset| &headset.views).map(with_target).collect();
        self.render(|renderer, scene| renderer.draw_views(scene, &views))
    }

    /// The pub's sounds must have been provided.
    #[wasm_bindgen(js_name = startSound)]
    pub fn start_sound(&mut self, rate_hz: u32) -> Result<(), JsError> {
        let decode = |name| sound::decode(Reader::new(fetched::find(&format!("voice/{name}")).unwrap_or_default()));
        let [murmur, jukebox] = PUB_SOUNDS.map(|name| decode(name).map_err(for_script));
        self.sound = Some(Mixer::new(rate_hz, [murmur?.into(), jukebox?.into()]));
        Ok(())
    }

    /// The next samples, left and right in turn.
    pub fn mix(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; 2 * frames];
        if let Some((_, renderer)) = &mut self.sound {
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
        }
        samples
    }

    /// A live trace's header and its present row.
    pub fn state(&self) -> Result<String, JsError> {
        Ok(String::from_utf8(trace::of_frame(self.frame, self.app.snapshot()).map_err(for_script)?)?)
    }

    /// `keys` is a JSON object of an `[[at]]` table's.
    pub fn set(&mut self, keys: &str) -> Result<(), JsError> {
        let table: toml::Table = serde_json::from_str(keys)?;
        let changes = self.app.changes(&table.to_string()).map_err(for_script)?;
        self.pending.changes.push(changes);
        Ok(())
    }

    pub fn open(&mut self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        if self.storage.open(name, bytes).map_err(for_script)? {
            self.pending.visitor.dropped = Some(name.into());
        }
        Ok(())
    }

    pub fn link(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.app.link())?)
    }

    /// The page's own messages, in the present language.
    pub fn texts(&self) -> Result<String, JsError> {
        let language = &self.app.snapshot().exhibit.language;
        let ids = message_ids(ENGLISH).filter(|id| id.starts_with("page-"));
        Ok(serde_json::to_string(&BTreeMap::from_iter(ids.map(|id| (id, language.text(id)))))?)
    }
}

impl Visit {
    fn govern(&mut self, input: &PageInput) {
        if input.headset.is_some() != self.headset.is_some() {
            self.pace = Pace::default();
        }
        if let Some(last_ms) = self.last_ms.replace(input.time_ms) {
            let budget_ms = input.headset.as_ref().map_or(PAGE_BUDGET_MS, |headset| headset.budget_ms);
            self.interval = Duration::from_secs_f64((input.time_ms - last_ms).max(0.0) / 1000.0);
            self.pace.record((input.time_ms - last_ms) as f32, budget_ms);
        }
    }

    fn frame_input(&mut self, input: &PageInput) -> FrameInput {
        let mut frame = std::mem::take(&mut self.pending);
        let actions = &self.numbered.actions;
        frame.uses.extend(input.uses.iter().filter_map(|used| match *used {
            PageUse::Press { action } => Some(Use::Press(actions.get(action)?.0)),
            PageUse::Take { action } => Some(Use::Take(actions.get(action)?.0)),
            PageUse::Drag { action, place } => Some(Use::Drag(actions.get(action)?.0, place)),
            PageUse::Nudge { action, way } => {
                actions.get(action).and_then(|&(action, share)| Some(Use::Nudge(action, share?, way)))
            }
        }));
        let seen = match &input.headset {
            Some(tracked) => self.hands.input(tracked),
            None => Input {
                screen: Some(input.size),
                cursor: input.cursor.map(|(place, is_pressed)| Cursor { place, is_pressed }),
                wheel: input.wheel,
                ..Input::default()
            },
        };
        let keys = input.keys.iter().map(|(name, down)| Key { name: name.clone(), down: *down }).collect();
        FrameInput {
            time: Duration::from_secs_f64(input.time_ms.max(0.0) / 1000.0),
            visitor: Input {
                keys,
                has_used_page: !frame.uses.is_empty() || !frame.changes.is_empty(),
                dropped: frame.visitor.dropped.take(),
                ..seen
            },
            replies: self.storage.replies(&input.failed),
            sound_latency_s: input.sound_latency_s,
            ..frame
        }
    }

    fn compose(&mut self, resolution: Resolution) {
        if let Some(renderer) = &mut self.renderer {
            renderer.evict_unused();
            if self.frame > FRAMES_BEFORE_LOADING {
                renderer.link_ahead();
            }
        }
        self.composer.detail = self.pace.governor.detail();
        self.composer.resolution = resolution;
        let snapshot = self.app.snapshot();
        self.composer.compose(snapshot, &mut self.scene);
        if let Some(unpacked) = self.unpacking.take_if(|unpacking| unpacking.advance(self.interval)) {
            self.upload = Some(Upload::new(unpacked.finish()));
        }
        let upload = self.upload.take().filter(|upload| upload.is_wanted(&self.composer));
        self.upload =
            upload.and_then(|upload| upload.advance(&mut self.composer, snapshot, &mut self.scene, self.interval));
    }

    fn draw_flat(&mut self, size: UVec2, resolution: f32) -> Result<(), JsError> {
        let target = Target { framebuffer: None, corner: UVec2::ZERO, size, resolution };
        self.render(|renderer, scene| renderer.draw(scene, None, &target))
    }

    /// A context may be lost in the middle of a frame, and the page then waits for it.
    fn render(&mut self, draw: impl FnOnce(&mut Renderer, &Scene) -> Result<()>) -> Result<(), JsError> {
        let Some(renderer) = &mut self.renderer else { return Ok(()) };
        let drawn = draw(renderer, &self.scene);
        if renderer.is_lost() { Ok(()) } else { drawn.map_err(for_script) }
    }
}

fn renderer(gl: WebGl2RenderingContext) -> Result<Renderer, JsError> {
    let frugal = is_software(&gl);
    Renderer::new(gl, frugal).map_err(for_script)
}

fn still_figure(figure: &Figure) -> Option<String> {
    let is_still = matches!(figure, Figure::Tray(_) | Figure::Photo(_) | Figure::Illustrated(_));
    is_still.then(|| serde_json::to_string(figure).ok()).flatten()
}
