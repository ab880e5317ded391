//! Controls that several stations and the lessons have.

use strum::VariantArray;

use super::command::Command;
use super::object::FARTHEST_M;
use super::panels::{Control, Figure};
use super::slider::Slider;
use super::state::Exhibit;
use super::tools::Tool;
use crate::formats::language::{Language, Phrase};
use crate::rig::{Condition, Side};
use crate::settings::Parameter;
use crate::settings::parameter::Steps;
use crate::ui::{self, Kind, button, chooser, column, note, row};

pub fn label<'a>(parameter: &Parameter, language: &'a Language) -> &'a str {
    language.name("setting", parameter.key)
}

/// A value with its unit, to the precision that its steps call for.
pub fn describe(parameter: &Parameter, value: f64, language: &Language) -> Phrase {
    let decimals = match parameter.steps {
        Steps::By(step) if step < 0.1 => 2,
        Steps::By(step) if step < 1.0 => 1,
        Steps::Times(_) if value < 0.1 => 3,
        Steps::Times(_) if value < 10.0 => 1,
        _ => 0,
    };
    let unit = if parameter.unit == "years" { language.text("years") } else { parameter.unit };
    language.measure(value, decimals, unit)
}

/// For the setting with this key.
pub fn switch<A: From<Command>>(key: &str, exhibit: &Exhibit) -> Control<A> {
    let parameter = Parameter::named(key);
    let on = parameter.get(&exhibit.settings, &exhibit.state) > 0.5;
    Control::new(Kind::Switch { on }, label(parameter, &exhibit.language), Some(Command::Toggle(parameter).into()))
}

pub fn slider<A: From<Command>>(slider: Slider, exhibit: &Exhibit) -> Control<A> {
    let language = &exhibit.language;
    let name = match slider {
        Slider::Setting(parameter) => label(parameter, language),
        Slider::Degree(side) => language.name("degree", side.id()),
        Slider::Distance | Slider::Rule => language.text("distance"),
    };
    ui::slider(name, &reading(slider, exhibit), slider.knob(exhibit), Command::Slide(slider))
}

/// A slider's value in words.
pub fn reading(slider: Slider, exhibit: &Exhibit) -> Phrase {
    let language = &exhibit.language;
    let value = slider.value(exhibit);
    match slider {
        Slider::Setting(parameter) => describe(parameter, value, language),
        Slider::Degree(_) => language.measure(100.0 * value, 0, "%"),
        Slider::Distance | Slider::Rule => language.distance(value),
    }
}

/// For the setting with this key.
pub fn setting_slider<A: From<Command>>(key: &str, exhibit: &Exhibit) -> Control<A> {
    slider(Slider::setting(key), exhibit)
}

/// Close, in reach and far away.
pub fn distance_buttons<A: From<Command>>(language: &Language) -> [Control<A>; 3] {
    [
        button(language.text("close"), Command::SendObject(0.1)),
        button(language.text("in-reach"), Command::RecallObject),
        button(language.text("far-away"), Command::SendObject(FARTHEST_M)),
    ]
}

/// A tray for each form of a tool, such as each pair of glasses.
pub fn trays<A: From<Command>>(tool: Tool, language: &Language) -> Vec<Control<A>> {
    let tray = |tool: Tool| {
        let kind = Kind::Figure { figure: Figure::Tray(tool), aspect: None };
        Control::new(kind, tool.behaviour().name(language), Some(Command::UseTool(tool).into())).lines(2.0)
    };
    tool.behaviour().forms().into_iter().map(tray).collect()
}

/// Two lines of other controls, with the torch and the cover beside them.
pub fn with_examination_tools<A: From<Command>>(lines: [Control<A>; 2], language: &Language) -> Control<A> {
    let tools = [Tool::Torch, Tool::Occluder].into_iter().flat_map(|tool| trays(tool, language));
    row([column(lines).weight(3.0), row(tools).weight(2.0)])
}

/// A choice of condition, and its degree on each side.
pub fn condition_choice<A: From<Command>>(exhibit: &Exhibit) -> [Control<A>; 3] {
    let name = exhibit.language.name("case", exhibit.condition);
    // As the visitor faces them, the right eye is on the left.
    let [right, left] = [Side::Right, Side::Left].map(|side| slider(Slider::Degree(side), exhibit));
    [chooser(name, |way| Command::ChooseCondition(way).into()), right, left]
}

/// What the eyes have, whichever condition is chosen: the signs of that one alone, or else the names of all. Its own
/// name comes first unless a chooser shows it.
pub fn findings(exhibit: &Exhibit, has_chooser: bool) -> Option<String> {
    let language = &exhibit.language;
    let is_present = |condition: &Condition| exhibit.settings.subject.degree_on_either_side(*condition) > 0.0;
    match Condition::VARIANTS.iter().copied().filter(is_present).collect::<Vec<_>>()[..] {
        [] => None,
        [only] if only == exhibit.condition => {
            let (name, signs) = language.name_and_about("case", only);
            Some(if has_chooser { signs.into() } else { format!("{name}. {signs}") })
        }
        ref several => {
            let names: Vec<&str> = several.iter().map(|condition| language.name("case", condition)).collect();
            Some(language.format("conditions-present", &[("conditions", &names.join("; "))]).into_string())
        }
    }
}

/// A choice of condition, its degree on each side, and the means to examine it.
pub fn examination<A: From<Command>>(exhibit: &Exhibit) -> Vec<Control<A>> {
    let language = &exhibit.language;
    let [conditions, right, left] = condition_choice(exhibit);
    let lines = [
        row([setting_slider("skin_fade", exhibit), setting_slider("head_tilt_deg", exhibit)]),
        row([switch("hess_chart", exhibit), button(language.text("healthy"), Command::Cure)]),
    ];
    vec![
        row([conditions, row([right, left]).weight(1.25)]),
        note(findings(exhibit, true).unwrap_or(language.text("condition-absent").into())),
        with_examination_tools(lines, language),
    ]
}
