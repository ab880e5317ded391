//! Which shaders draw each material, and with what fixed state. A back end turns this table into its own pipelines.

use super::MaterialKind;

#[derive(Clone, Copy, Debug)]
pub struct Pipeline {
    /// Entry points in `shaders/`.
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub phase: Phase,
    pub blend: Blend,
    pub depth_test: bool,
    pub writes_depth: bool,
    pub stencil: Stencil,
    /// Whether it reads [`Instance`](super::Instance)s.
    pub instanced: bool,
    /// Whether its vertices stay where the mesh has them, but for a bust's bending.
    pub keeps_shape: bool,
}

/// When a material is drawn, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Before all else, and only in a headset.
    Mask,
    Opaque,
    /// The room is behind all else, so it goes last of the opaque things and little of it is shaded.
    Room,
    /// In the scene's own order.
    Blended,
    /// On the finished pictures of a scene.
    Composite,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    Replace,
    /// The shader's colour is premultiplied.
    Over,
    /// The same, and it adds to the target's opacity too.
    Covering,
    /// This both lifts a black level, and adds two eyes' channels or rows.
    Screen,
    NoColour,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stencil {
    /// It only keeps out of what a headset's lenses hide.
    Plain,
    MarkHidden,
    /// A view ray that crosses a clipped solid's surface an odd number of times enters by the cut.
    InvertCut,
    FillCut,
}

impl MaterialKind {
    pub fn pipeline(self) -> Pipeline {
        let opaque = |vertex, fragment| Pipeline {
            vertex,
            fragment,
            phase: Phase::Opaque,
            blend: Blend::Replace,
            depth_test: true,
            writes_depth: true,
            stencil: Stencil::Plain,
            instanced: false,
            keeps_shape: matches!(vertex, "place" | "place_bust" | "place_skin" | "place_hair_cards"),
        };
        let room = |fragment| Pipeline { phase: Phase::Room, ..opaque("place", fragment) };
        let blended = |vertex, fragment| Pipeline {
            phase: Phase::Blended,
            blend: Blend::Over,
            writes_depth: false,
            ..opaque(vertex, fragment)
        };
        let on_top = |vertex, fragment| Pipeline { depth_test: false, ..blended(vertex, fragment) };
        let stencil_only =
            |stencil, vertex, fragment| Pipeline { stencil, blend: Blend::NoColour, ..on_top(vertex, fragment) };
        let composite =
            |blend, vertex, fragment| Pipeline { phase: Phase::Composite, blend, ..on_top(vertex, fragment) };
        match self {
            Self::Solid => opaque("place", "shade_solid"),
            Self::Embedded => Pipeline { phase: Phase::Blended, ..opaque("place", "shade_solid") },
            Self::Model => opaque("place_bust", "shade_model"),
            Self::BlendedModel => Pipeline { blend: Blend::Covering, ..blended("place_bust", "shade_blended_model") },
            Self::HairCards => blended("place_hair_cards", "shade_hair_cards"),
            Self::Depth => {
                Pipeline { blend: Blend::NoColour, writes_depth: true, ..blended("place_bust", "shade_depth") }
            }
            Self::Skin => opaque("place_skin", "shade_skin"),
            Self::FadedSkin => blended("place_skin", "shade_skin"),
            Self::EyeBand => opaque("place_eye_band", "shade_skin"),
            Self::Eye => opaque("place", "shade_eye"),
            Self::Iris => opaque("place", "shade_iris"),
            Self::Floor => room("shade_floor"),
            Self::Backdrop => room("shade_backdrop"),
            Self::Wall => room("shade_wall"),
            Self::Baked => room("shade_baked"),
            Self::Body => opaque("place_skinned", "shade_body"),
            Self::FarHead => opaque("place_skinned", "shade_far_head"),
            Self::OwnBody => opaque("place_skinned", "shade_own_body"),
            Self::Board => opaque("place", "shade_board"),
            Self::Glass => blended("place", "shade_glass"),
            Self::Ribbon => blended("place_ribbon", "shade_ribbon"),
            Self::Hair => Pipeline { instanced: true, ..blended("place_hair", "shade_ribbon") },
            Self::Leader => on_top("place_ribbon", "shade_ribbon"),
            Self::Picture => blended("place", "shade_picture"),
            Self::Flat => blended("place", "shade_flat"),
            Self::Overlay => on_top("place", "shade_flat"),
            Self::Vision => blended("place", "shade_vision"),
            Self::Retina => room("shade_projection"),
            Self::Projection => blended("place", "shade_projection"),
            Self::Mosaic => room("shade_mosaic"),
            Self::Tissue => opaque("place", "shade_tissue"),
            Self::Lens => blended("place", "shade_lens"),
            Self::Beam => blended("place", "shade_beam"),
            Self::CapMask => stencil_only(Stencil::InvertCut, "place", "shade_board"),
            Self::Cap => Pipeline { stencil: Stencil::FillCut, ..blended("place", "shade_cap") },
            Self::LensCap => Pipeline { stencil: Stencil::FillCut, ..blended("place", "shade_lens_cap") },
            Self::Tile => composite(Blend::Screen, "place_tile", "shade_tile"),
            Self::CubeFace => composite(Blend::Replace, "place_tile", "shade_cube_face"),
            Self::Stretched => composite(Blend::Replace, "place_tile", "shade_undecoded"),
            Self::DeferredFlat => composite(Blend::Over, "place_deferred_flat", "shade_deferred_flat"),
            Self::LensMask => {
                Pipeline { phase: Phase::Mask, ..stencil_only(Stencil::MarkHidden, "place_lens_mask", "shade_grey") }
            }
        }
    }
}
