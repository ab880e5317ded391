//! A projection room's start-up.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::desktop::cave::{Calibration, Fit, check};
use crate::desktop::cli::arguments::Run;
use crate::desktop::display::cave::Cave;
use crate::desktop::files;
use crate::formats::error::ParseError;
use crate::formats::site::Site;

pub struct Room {
    pub calibration: Calibration,
    pub fit: Fit,
    /// This PC's name.
    #[cfg(feature = "cluster")]
    pub node: String,
    pub cave: Cave,
    #[cfg(feature = "cluster")]
    pub identity: crate::desktop::cluster::Identity,
}

impl Room {
    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    pub fn open(path: &Path, arguments: &Run, site: &Site) -> Result<Room> {
        let calibration = files::read(path, Calibration::parse)?;
        let folder = files::folder_of(path);
        let found = Fit::find(&calibration);
        for warning in check::warnings(&calibration, found) {
            tracing::warn!("{}: {warning}", path.display());
        }
        ensure!(cfg!(feature = "cluster") || calibration.cluster.is_none(), "this build has no `cluster` feature");
        let node = arguments.node.as_deref().unwrap_or(calibration.leader());
        let mut known = calibration.followers();
        known.push(calibration.leader());
        ensure!(
            arguments.node.is_none() || calibration.cluster.is_some(),
            "{}: --node needs a `[cluster]`",
            path.display()
        );
        ensure!(
            known.contains(&node),
            "{}: the node `{node}` {}",
            path.display(),
            ParseError::unknown(node, known.iter().copied())
        );
        let fit = found.unwrap_or_else(|| Fit::ahead(&calibration));
        Ok(Room {
            cave: Cave::open(&calibration, folder, node, fit, arguments.kiosk)
                .with_context(|| path.display().to_string())?,
            #[cfg(feature = "cluster")]
            identity: identity(&calibration, folder, arguments, site)?,
            #[cfg(feature = "cluster")]
            node: node.into(),
            fit,
            calibration,
        })
    }
}

/// What all of a cluster's PCs must share.
#[cfg(feature = "cluster")]
fn identity(
    calibration: &Calibration,
    folder: &Path,
    arguments: &Run,
    site: &Site,
) -> Result<crate::desktop::cluster::Identity> {
    use crate::formats::hashed::hash;
    let secret_file = calibration.cluster.as_ref().and_then(|cluster| cluster.secret_file.as_ref());
    let read_secret = |text: &str| {
        ensure!(!text.trim().is_empty(), "it is empty; put the cluster's shared secret in it");
        Ok(text.trim().as_bytes().to_vec())
    };
    let mut hashes = vec![hash(toml::to_string(calibration)?.as_bytes())];
    hashes.extend(site.heads.iter().map(|head| hash(format!("{:?}", head.eye_nodes).as_bytes())));
    hashes
        .extend(site.people.iter().map(|person| hash(format!("{:?}", (&person.eye_nodes, person.frame())).as_bytes())));
    hashes.extend(site.fonts.iter().map(|font| hash(font)));
    let people = site.people.iter().map(|person| &person.file);
    for model in site.heads.iter().map(|head| &head.file).chain(people).chain(&arguments.models.object) {
        hashes.push(files::read_bytes(model, crate::formats::gltf::LARGEST_MB, |bytes| Ok(hash(&bytes)))?);
    }
    Ok(crate::desktop::cluster::Identity {
        version: env!("CARGO_PKG_VERSION").into(),
        room: hash(hashes.as_flattened()),
        secret: secret_file
            .map(|name| files::read(&files::resolve(folder, name), read_secret))
            .transpose()?
            .unwrap_or_default(),
    })
}
