//! What needs no visitor: the build's check of a site, and the desktop's `simulate` and `render`, to compare with.
//! The tests and the benchmark in `web/` use those.

use glam::{Affine3A, Mat4, UVec2, Vec4, uvec2};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use super::{faces, for_script, site};
use crate::app::trace::Trace;
use crate::app::{Camera, Composer, still};
use crate::exhibit::draw::faces::{CastFile, Quality};
use crate::formats::scenario::Scenario;
use crate::formats::site::Site;
use crate::scene::mesh::Mesh;
use crate::scene::{Scene, View};
use crate::stations::catalogue;
use crate::webgl::{Renderer, Target};

/// Returns JSON of what the build needs to know of it.
#[wasm_bindgen(js_name = checkSite)]
pub fn check_site(gathered: &str) -> Result<String, JsError> {
    let (site, _) = site::load(gathered).map_err(for_script)?;
    let facts = serde_json::json!({
        "title": site.title,
        "language": site.languages[0].tag,
        "firstFace": faces::path(CastFile { person: Composer::first_person(&site), quality: Quality::Coarse }),
        "lessons": Vec::from_iter(site.lessons.iter().map(|lesson| [&lesson.name, lesson.title.in_language(&site.languages[0])])),
        "hasExam": site.exam.is_some(),
    });
    Ok(facts.to_string())
}

/// A scenario's trace.
#[wasm_bindgen]
pub fn simulate(scenario: &str, rate_hz: f64) -> Result<String, JsError> {
    let scenario = Scenario::parse(scenario, &catalogue()).map_err(for_script)?;
    let mut table = Vec::new();
    let mut trace = Trace::to(&mut table, String::new(), false).map_err(for_script)?;
    trace.play(&scenario, rate_hz, |_, _| {}).map_err(for_script)?;
    drop(trace);
    Ok(String::from_utf8(table)?)
}

/// One moment of a scenario, as a window or the room's camera shows it. Its faces must have been provided.
#[wasm_bindgen]
pub struct Studio {
    composer: Composer,
    renderer: Renderer,
    site: std::sync::Arc<Site>,
    scene: Scene,
    view: Option<View>,
    size: UVec2,
}

#[wasm_bindgen]
impl Studio {
    #[wasm_bindgen(constructor)]
    pub fn new(gl: WebGl2RenderingContext, width: u32, height: u32) -> Result<Studio, JsError> {
        let site = Site::built_in(&catalogue());
        Ok(Studio {
            composer: Composer::new(faces::provided, Default::default(), None, &site).waiting(),
            renderer: Renderer::new(gl, false).map_err(for_script)?,
            site: site.into(),
            scene: Scene::default(),
            view: None,
            size: uvec2(width, height),
        })
    }

    pub fn compose(&mut self, scenario: &str, time_s: f64, in_room: bool) -> Result<(), JsError> {
        let scenario = Scenario::parse(scenario, &catalogue()).map_err(for_script)?;
        let camera = if in_room { Camera::Room } else { Camera::Exhibit };
        let size = self.size.as_vec2();
        let snapshot = still(&scenario, time_s, camera, size, self.site.clone());
        self.view = camera.compose(&mut self.composer, &snapshot, size.x / size.y, &mut self.scene);
        Ok(())
    }

    /// `resolution` is a share of the whole, as the governor gives.
    pub fn draw(&mut self, resolution: f32) -> Result<(), JsError> {
        let target = Target { framebuffer: None, corner: UVec2::ZERO, size: self.size, resolution };
        self.renderer.evict_unused();
        self.renderer.draw(&self.scene, self.view, &target).map_err(for_script)
    }

    /// JSON of the room's view and of each draw's triangles, for another renderer to draw.
    pub fn export(&self) -> Result<String, JsError> {
        let scene = &self.scene;
        let of_draw = |draw: &crate::scene::Draw| {
            let (vertices, triangles) = scene.mesh_of(&draw.geometry);
            let (one, _) = Mesh { vertices: vertices.into(), triangles: Vec::new() }.extract(triangles);
            let mut mesh = Mesh::default();
            for index in draw.instances.clone() {
                let placed = if draw.material.kind().pipeline().instanced {
                    let [x, y, z] = scene.instances[index as usize].rows;
                    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
                } else {
                    Affine3A::from_rotation_z(
                        std::f32::consts::TAU * (draw.first_copy + index) as f32 / draw.copies as f32,
                    )
                };
                mesh.append(&one.clone().transformed(draw.room_from_mesh * placed));
            }
            serde_json::json!({
                "positions": Vec::from_iter(mesh.vertices.iter().flat_map(|vertex| vertex.position.to_array())),
                "indices": mesh.triangles.as_flattened(),
                "isOneSided": draw.one_sided,
                "isBlended": !draw.material.kind().pipeline().writes_depth,
            })
        };
        let view = self.view.map(|view| (view.position, view.orientation, view.angles));
        Ok(serde_json::to_string(&(view, Vec::from_iter(scene.draws.iter().map(of_draw))))?)
    }
}
