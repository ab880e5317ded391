//! Starting a site's folder, and checking it.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::language::message_ids;
use crate::site::{EXAMPLE, Site};
use crate::stage::Stage;
use crate::{files, lesson};

pub fn init(folder: &Path) -> Result<()> {
    let path = folder.join("site.toml");
    ensure!(!path.exists(), "{} is there already; choose another folder", path.display());
    let examples = lesson::BUILT_IN.map(|(name, text)| (format!("examples/{name}.toml"), text.to_owned()));
    for (name, text) in examples
        .into_iter()
        .chain([("template.ftl".into(), Site::default().template()), ("site.toml".into(), EXAMPLE.into())])
    {
        if !folder.join(&name).exists() {
            files::save(&folder.join(name), text)?;
        }
    }
    ["lessons", "languages", "data/photos"]
        .into_iter()
        .try_for_each(|name| std::fs::create_dir_all(folder.join(name)))?;
    Ok(writeln!(std::io::stdout(), "Edit {0}, then run: ocularium --kiosk --site {0}", path.display())?)
}

pub fn check(path: &Path) -> Result<()> {
    let (site, out) = (Site::load(path)?, &mut std::io::stdout().lock());
    let (mut stage, template, mut faults) = (Stage::new(None, None, &site)?.sharp(), site.template(), 0);
    writeln!(out, "{} stations and {} lessons", site.stations.len(), site.lessons.len())?;
    for language in &site.languages {
        // A site's own lessons speak as they were written until someone translates them.
        let missing: Vec<&str> = message_ids(&template)
            .filter(|id| language.tag != "en" && !id.starts_with("own-") && !language.translates(id))
            .collect();
        let (misfits, lacking) = stage.proofread(Site { languages: vec![language.clone()], ..site.clone() });
        let count = missing.len() + misfits.len() + usize::from(!lacking.is_empty());
        writeln!(out, "{}: {}", language.tag, if count == 0 { "complete, and everything fits" } else { "needs work" })?;
        missing.iter().try_for_each(|id| writeln!(out, "  not translated: {id}"))?;
        misfits
            .iter()
            .try_for_each(|text| writeln!(out, "  too long, and shown smaller: {}", text.replace('\n', " ")))?;
        if !lacking.is_empty() {
            writeln!(out, "  no font has {lacking}; name one that does as `font`")?;
        }
        faults += count;
    }
    ensure!(faults == 0, "{}: the exhibit will run, but {faults} texts need work", path.display());
    Ok(())
}
