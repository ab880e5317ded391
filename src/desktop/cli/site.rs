//! Starting a site's folder, and checking it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::app::{TextReport, check_texts};
use crate::desktop::{files, site};
use crate::formats::error::ParseError;
use crate::formats::language::{Language, message_ids, variables_by_message};
use crate::formats::lesson::{Step, Text};
use crate::formats::picture::PICTURE_ENDINGS;
use crate::formats::site::{EXAMPLE, Site};
use crate::formats::sound::SOUND_ENDINGS;
use crate::formats::{case, lesson};
use crate::stations::catalogue;

pub fn init(folder: &Path) -> Result<()> {
    let path = folder.join("site.toml");
    ensure!(!path.exists(), "{} is there already; choose another folder", path.display());
    let mut contents =
        Vec::from(lesson::BUILT_IN.map(|(name, text)| (format!("examples/{name}.toml"), text.to_owned())));
    contents.extend(case::BUILT_IN.iter().map(|&(name, text)| (format!("examples/cases/{name}.toml"), text.into())));
    contents.push(("examples/introduction.toml".into(), lesson::INTRODUCTION.into()));
    contents.push(("template.ftl".into(), site::built_in().template()));
    contents.push(("site.toml".into(), EXAMPLE.into()));
    for (name, text) in contents {
        if !folder.join(&name).exists() {
            files::save(&folder.join(name), text)?;
        }
    }
    for name in ["lessons", "cases", "languages", "voice", "data/photos"] {
        std::fs::create_dir_all(folder.join(name))?;
    }
    Ok(writeln!(std::io::stdout(), "Edit {0}, then run: ocularium --kiosk --site {0}", path.display())?)
}

pub fn check(path: &Path) -> Result<()> {
    let site = site::load(path)?;
    let mut composer = super::composer(None, &site)?;
    let template = site.template();
    let mut out = std::io::stdout().lock();
    let mut faults = 0;
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    writeln!(out, "{} and {}", counted(site.stations.len(), "station"), counted(site.lessons.len(), "lesson"))?;
    if site.offers("quiz") {
        let exam = site.exam.as_ref().map_or(String::new(), |exam| format!(", and an exam of {}", exam.cases.len()));
        writeln!(out, "{} cases{exam}", site.cases.len())?;
    } else if site.exam.is_some() {
        writeln!(out, "the exam is never shown, since \"quiz\" is not in `stations`")?;
    }
    for station in catalogue().stations.iter().filter(|station| station.is_optional && !site.offers(station.id)) {
        let name = site.languages[0].name("station", station.id);
        writeln!(out, "not in `stations`, so never shown: \"{}\" ({name})", station.id)?;
    }
    let folder = files::folder_of(path);
    let places = [
        (folder.join("lessons"), &["toml"][..]),
        (folder.join("cases"), &["toml"]),
        (folder.join("languages"), &["ftl"]),
        (site.data.join("photos"), PICTURE_ENDINGS),
    ];
    for (place, endings) in places {
        for file in files::passed_over(&place, endings) {
            writeln!(out, "passed over, since it is not .{}: {}", endings.join(" or ."), file.display())?;
        }
    }
    // Notepad adds its own ending.
    for (_, file) in files::listed(folder, &["txt"]).into_iter().filter(|(name, _)| name == "introduction.toml") {
        writeln!(out, "passed over, since it is not .toml: {}", file.display())?;
    }
    faults += check_recordings(&site, &folder.join("voice"), &mut out)?;
    // A language may also have words for built-in lessons that the site leaves out.
    let known = variables_by_message(&(site::built_in().template() + &template));
    for language in &site.languages {
        let mismatches = mismatched_variables(language, &known);
        // A site's own texts are taken to be in its first language. Elsewhere they are no fault, but worth knowing of.
        let (own, mut untranslated): (Vec<&str>, _) =
            message_ids(&template).filter(|id| !language.translates(id)).partition(|id| id.starts_with("own-"));
        untranslated.retain(|_| language.tag != "en");
        let TextReport { overflowing, missing } =
            check_texts(Site { languages: vec![language.clone()], ..site.clone() }, &mut composer);
        let count = untranslated.len() + mismatches.len() + overflowing.len() + usize::from(!missing.is_empty());
        writeln!(out, "{}: {}", language.tag, if count == 0 { "complete, and everything fits" } else { "needs work" })?;
        for id in untranslated {
            writeln!(out, "  not translated: {id}")?;
        }
        for id in own.into_iter().filter(|_| language.tag != site.languages[0].tag) {
            writeln!(out, "  the site's own, and shown as it was written: {id}")?;
        }
        for mismatch in mismatches {
            writeln!(out, "  {mismatch}")?;
        }
        // One that has been retired does no harm, so these are not counted.
        for id in language.own_messages().keys().filter(|&id| !known.contains_key(id)) {
            writeln!(out, "  never shown: {id} {}", ParseError::unknown(id, known.keys().map(String::as_str)))?;
        }
        for text in overflowing {
            writeln!(out, "  too long, and shown smaller: {}", text.replace('\n', " "))?;
        }
        if !missing.is_empty() {
            writeln!(out, "  no font has {missing}; name one that does as `font`")?;
        }
        faults += count;
    }
    ensure!(faults == 0, "{}: the exhibit will run, but {faults} texts or recordings need work", path.display());
    Ok(())
}

/// Opens each, and returns how many will not. It also names those that would never be played.
fn check_recordings(site: &Site, folder: &Path, out: &mut impl Write) -> Result<usize> {
    let mut faults = 0;
    for place in files::passed_over(folder, &[]) {
        let name = place.file_name().unwrap_or_default();
        let Some(language) = site.languages.iter().find(|language| name.eq_ignore_ascii_case(&language.tag)) else {
            writeln!(out, "passed over, since it is not a folder named after a language: {}", place.display())?;
            continue;
        };
        for file in files::passed_over(&place, SOUND_ENDINGS) {
            writeln!(out, "passed over, since it is not .{}: {}", SOUND_ENDINGS.join(" or ."), file.display())?;
        }
        let texts = site.spoken_texts(language);
        for (name, file) in files::listed(&place, SOUND_ENDINGS) {
            if !texts.iter().any(|(id, _)| id.eq_ignore_ascii_case(&name)) {
                let advice = ParseError::unknown(&name, texts.iter().map(|(id, _)| id.as_str()));
                writeln!(out, "never played: {} {advice}", file.display())?;
            } else if let Err(error) = files::read_sound(&file) {
                writeln!(out, "cannot be played: {error:#}")?;
                faults += 1;
            }
        }
        for id in missing_choices(site, language) {
            writeln!(out, "{}: its question's other choices are not read, since {id} has no recording", language.tag)?;
        }
    }
    Ok(faults)
}

/// The ids of those that have no recording, in questions where some have one.
fn missing_choices<'a>(site: &'a Site, language: &Language) -> Vec<&'a str> {
    let is_recorded =
        |text: &Text| site.voices.own.contains_key(&(language.tag.clone(), text.in_language(language).to_owned()));
    let steps = site.introduction.iter().chain(&site.lessons).flat_map(|lesson| &lesson.steps);
    let recorded = steps.filter(|step| step.ask.iter().any(is_recorded) && step.choices().iter().any(is_recorded));
    recorded.flat_map(Step::choices).filter(|choice| !is_recorded(choice)).map(|choice| choice.id.as_str()).collect()
}

/// Where a translation's variables are not those of the `known` message.
fn mismatched_variables(language: &Language, known: &BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    let mut mismatches = Vec::new();
    for (id, used) in language.own_messages() {
        let Some(given) = known.get(id) else { continue };
        mismatches.extend(used.difference(given).map(|name| format!("{id} has no variable ${name}")));
        mismatches.extend(given.difference(used).map(|name| format!("{id} leaves out ${name}")));
    }
    mismatches
}
