//! Turns the list of stations into the types that the app uses. Each method passes a call to the [`Station`] method
//! of the same name.
//!
//! [`Station`]: super::Station

macro_rules! stations {
    ($($name:ident($station:ty),)*) => {
        use glam::{Affine3A, Vec2, Vec3};
        use serde::{Deserialize, Serialize};
        use strum::{IntoEnumIterator, VariantArray};

        use crate::exhibit::draw::Painter;
        use crate::exhibit::draw::callouts::Callouts;
        use crate::exhibit::panels::{Control, Slot};
        use crate::exhibit::tools::Tool;
        use crate::exhibit::{Command, Context, Event, Exhibit, Target};
        use crate::formats::hashed::Hashed;
        use crate::formats::picture::Picture;
        use crate::formats::{Catalogue, StationEntry, ToolEntry};
        use crate::input::Pose;
        use crate::scene::Scene;
        use crate::settings::Shot;

        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
        pub enum StationId {
            $($name,)*
        }

        /// Any station's own action.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub enum StationAction {
            $($name(<$station as Station>::OwnAction),)*
        }

        /// Any station's view.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum StationView {
            $($name(<$station as Station>::View),)*
        }

        /// Every station's state.
        #[derive(Clone)]
        #[expect(non_snake_case, reason = "the fields are named after the list's variants")]
        pub struct Stations {
            $($name: $station,)*
        }

        impl StationId {
            pub fn spec(self) -> Spec {
                match self {
                    $(Self::$name => <$station>::SPEC,)*
                }
            }

            pub fn draw_emblem(self, painter: &mut Painter, room_from_emblem: Affine3A) {
                match self {
                    $(Self::$name => <$station>::draw_emblem(painter, room_from_emblem),)*
                }
            }

            /// Whether a visitor can reach it.
            pub fn is_offered(self, site: &crate::formats::site::Site, is_kiosk: bool) -> bool {
                let spec = self.spec();
                !spec.is_optional || site.offers(spec.id) && (spec.is_in_kiosk || !is_kiosk)
            }

            pub fn find(id: &str) -> Option<StationId> {
                Self::VARIANTS.iter().copied().find(|station| station.spec().id == id)
            }
        }

        /// The stations and the tools that users' files may name.
        pub fn catalogue() -> Catalogue {
            let station = |station: &StationId| {
                let Spec { id, is_optional, preset, .. } = station.spec();
                StationEntry { id, is_optional, preset }
            };
            let tool = |tool: Tool| {
                let fills_row = tool.behaviour().forms().len() > 1 || crate::exhibit::kit::needs_controls(tool);
                ToolEntry { id: tool.spec().id, fills_row }
            };
            Catalogue {
                stations: StationId::VARIANTS.iter().map(station).collect(),
                tools: Tool::iter().map(tool).collect(),
            }
        }

        pub fn preload(scene: &mut Scene) {
            $(<$station>::preload(scene);)*
        }

        fn converted<Own, A>(control: Control<Action<Own>>, wrap: fn(Own) -> StationAction) -> Control<A>
        where
            A: From<Command> + From<StationAction>,
        {
            control.map_actions(&|action| match action {
                Action::Shared(command) => command.into(),
                Action::Own(own) => wrap(own).into(),
            })
        }

        impl Stations {
            pub fn new(start: &Start) -> Stations {
                Stations { $($name: <$station>::new(start),)* }
            }

            pub fn view(&self, station: StationId) -> StationView {
                match station {
                    $(StationId::$name => StationView::$name(self.$name.view()),)*
                }
            }

            pub fn shots(&self, station: StationId, exhibit: &Exhibit) -> &'static [Shot] {
                match station {
                    $(StationId::$name => self.$name.shots(exhibit),)*
                }
            }

            pub fn controls<A>(&self, station: StationId, exhibit: &Exhibit) -> Vec<Control<A>>
            where
                A: From<Command> + From<StationAction>,
            {
                match station {
                    $(StationId::$name => {
                        let rows = self.$name.controls(exhibit).into_iter();
                        rows.map(|row| converted(row, StationAction::$name)).collect()
                    })*
                }
            }

            pub fn side_panels<A>(&self, station: StationId, exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control<A>)>
            where
                A: From<Command> + From<StationAction>,
            {
                match station {
                    $(StationId::$name => {
                        let panels = self.$name.side_panels(exhibit, in_lesson).into_iter();
                        panels.map(|(slot, content)| (slot, converted(content, StationAction::$name))).collect()
                    })*
                }
            }

            pub fn hash_readings(&self, station: StationId, exhibit: &Exhibit, state: &mut impl std::hash::Hasher) {
                match station {
                    $(StationId::$name => self.$name.hash_readings(exhibit, state),)*
                }
            }

            #[allow(unreachable_code, reason = "some stations have no action of their own")]
            pub fn act(&mut self, action: StationAction, context: &mut Context) {
                match action {
                    $(StationAction::$name(own) => self.$name.act(own, context),)*
                }
            }

            #[allow(unreachable_code, reason = "some stations have no action of their own")]
            pub fn drag(&mut self, action: StationAction, place: Vec2, exhibit: &mut Exhibit) {
                match action {
                    $(StationAction::$name(own) => self.$name.drag(own, place, exhibit),)*
                }
            }

            pub fn handle(&mut self, station: StationId, event: &Event, context: &mut Context) {
                match station {
                    $(StationId::$name => self.$name.handle(event, context),)*
                }
            }

            pub fn update(&mut self, station: StationId, seconds: f32, exhibit: &mut Exhibit) {
                match station {
                    $(StationId::$name => self.$name.update(seconds, exhibit),)*
                }
            }

            pub fn pick(&self, station: StationId, aim: Pose, exhibit: &Exhibit) -> Option<(Target, Vec3)> {
                match station {
                    $(StationId::$name => self.$name.pick(aim, exhibit),)*
                }
            }

            pub fn has_task_under_way(&self, station: StationId) -> bool {
                match station {
                    $(StationId::$name => self.$name.has_task_under_way(),)*
                }
            }

            /// It works on copies, and changes nothing.
            pub fn tour(&self, station: StationId, exhibit: &Exhibit, show: &mut dyn FnMut(&Stations, &Exhibit)) {
                let mut shown = self.clone();
                match station {
                    $(StationId::$name => self.$name.clone().tour(&mut exhibit.clone(), &mut |state, exhibit| {
                        shown.$name = Clone::clone(state);
                        show(&shown, exhibit);
                    }),)*
                }
            }
        }

        impl StationView {
            pub fn draw_own_room(&self, painter: &mut Painter) {
                match self {
                    $(Self::$name(view) => <$station>::draw_own_room(view, painter),)*
                }
            }

            pub fn callouts(&self, exhibit: &Exhibit) -> Callouts {
                match self {
                    $(Self::$name(view) => <$station>::callouts(view, exhibit),)*
                }
            }

            pub fn draw(&self, painter: &mut Painter) {
                match self {
                    $(Self::$name(view) => <$station>::draw(view, painter),)*
                }
            }

            pub fn draw_subject(&self, painter: &mut Painter) {
                match self {
                    $(Self::$name(view) => <$station>::draw_subject(view, painter),)*
                }
            }

            pub fn draw_marks(&self, painter: &mut Painter) {
                match self {
                    $(Self::$name(view) => <$station>::draw_marks(view, painter),)*
                }
            }

            pub fn pictures(&self) -> Vec<&Hashed<Picture>> {
                match self {
                    $(Self::$name(view) => <$station>::pictures(view),)*
                }
            }
        }
    };
}
pub(super) use stations;
