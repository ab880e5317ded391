//! A face that is loaded behind the frames.

use std::time::Duration;

use super::{Studio, changed_pixels};
use crate::app::tests::{Driver, site};
use crate::app::{Action, Camera, Composer};
use crate::desktop::faces;
use crate::desktop::loader::Loader;
use crate::scene::Scene;
use crate::settings::{FaceId, Person};
use crate::stations::StationId;

#[test]
fn a_face_is_uploaded_over_many_frames_and_then_looks_as_if_it_had_been_waited_for() {
    let mut snapshot = Driver::quiet().snapshot().clone();
    snapshot.exhibit.settings.viewing.choose_face(Some(FaceId::Cast(Person::Man)));
    let mut studio = Studio::new((160, 90), |_| {});
    let view = studio.compose(Camera::Face, &snapshot);
    let waited_for = studio.picture(view);

    studio.composer = Composer::new(faces::cast, Default::default(), None, &site()).ready();
    let mut loader = Loader::default();
    let mut frames_of_uploading = 0;
    let picture = loop {
        let view = studio.compose(Camera::Face, &snapshot);
        let is_whole = studio.composer.next_job().is_none();
        loader.update(&mut studio.composer, &snapshot, &mut studio.scene, Duration::from_millis(11));
        frames_of_uploading += u32::from(studio.scene.preload_limit.is_some());
        let picture = studio.picture(view);
        if is_whole {
            break picture;
        }
        loader.start_jobs(&mut studio.composer);
        loader.finish_job();
    };
    assert!((10..90).contains(&frames_of_uploading), "{frames_of_uploading}");
    assert!(picture == waited_for);
}

#[test]
fn a_pub_whose_faces_and_wigs_were_loaded_behind_its_frames_looks_the_same() {
    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Pub));
    driver.wait_in_steps(1.0, 0.1);
    let snapshot = driver.snapshot();
    let mut studio = Studio::new((640, 360), |_| {});
    let view = studio.compose(Camera::Pub, snapshot);
    let waited_for = studio.picture(view);

    studio.composer = Composer::new(faces::cast, Default::default(), None, &site());
    studio.compose(Camera::Pub, snapshot);
    while let Some(job) = studio.composer.next_job() {
        studio.composer.receive(job());
        studio.compose(Camera::Pub, snapshot);
    }
    assert_eq!(changed_pixels(&studio.picture(view), &waited_for).len(), 0);
}

#[test]
fn a_face_that_is_no_longer_wanted_is_not_uploaded() {
    let usual = Driver::quiet().snapshot().clone();
    let mut other = usual.clone();
    other.exhibit.settings.viewing.choose_face(Some(FaceId::Cast(Person::Man)));
    let mut composer = Composer::new(faces::cast, Default::default(), None, &site()).ready();
    let mut loader = Loader::default();
    let mut scene = Scene::default();
    for snapshot in [&other, &usual] {
        composer.compose(snapshot, &mut scene);
        loader.update(&mut composer, snapshot, &mut scene, Duration::from_millis(11));
        loader.start_jobs(&mut composer);
        loader.finish_job();
    }
    assert_eq!(scene.preloaded_bytes(), 0);
}
