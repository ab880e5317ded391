use std::collections::HashMap;

use glam::{Vec2, Vec3, vec2};

use super::avatar::{Avatar, Clothes, Region};
use super::life::Task;
use super::*;
use crate::parcel::Picture;
use crate::rig::{Stimulus, Subject};

const VISITOR: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const FAR_VISITOR: Vec3 = Vec3::new(0.0, 1.6, 2.0);

fn tavern(count: usize, seed: u64) -> Tavern {
    Tavern::new(
        &Rig::new(&Subject::default(), &Stimulus { luminance_cd_m2: 3.0, ..Stimulus::default() }, 0),
        count,
        seed,
    )
}

impl Tavern {
    fn chosen(&self) -> &Person {
        &self.people[self.index_of(self.selected).unwrap()]
    }

    /// A hundredth of a second on: the selected person, their eyes, and the television's brightness.
    fn glimpse(&mut self, visitor: Vec3) -> (Figure, State, f32) {
        self.advance(0.01, visitor, |_| {});
        (self.tableau(visitor).figures.remove(0), *self.chosen().eyes.state(), self.television().1)
    }

    fn watch(&mut self, seconds: u32, visitor: Vec3) -> Vec<(Figure, State, f32)> {
        (0..100 * seconds).map(|_| self.glimpse(visitor)).collect()
    }
}

#[test]
fn in_an_hour_nobody_shares_a_cell_stands_in_furniture_or_is_stuck() {
    const STEP_S: f32 = 0.1;
    for count in [12, MOST_PEOPLE] {
        let (mut tavern, mut still, mut doings) = (tavern(count, 3), HashMap::new(), Vec::new());
        let (mut exits, mut outside_s, mut was_out) = (0, 0.0, false);
        for step in 0..(3600.0 / STEP_S) as u32 {
            tavern.live(STEP_S, VISITOR);
            let mut cells = HashMap::new();
            for Person { id, walk, posture, mind, .. } in &tavern.people {
                for cell in [Some(walk.cell), walk.step.map(|(next, _)| next)].into_iter().flatten() {
                    assert!(
                        cells.insert(cell, *id).is_none() && tavern.occupant(cell) == Some(*id),
                        "two are in {cell}"
                    );
                    assert!(*id == 0 || tavern.plan.is_floor(cell), "{id} is inside {cell}");
                }
                assert!(
                    *id == 0 || tavern.plan.is_floor(plan::cell_at(posture.position)),
                    "{id} is drawn inside furniture"
                );
                // Someone with somewhere to go makes progress, and nobody stays put for ever.
                let (cell, since, trying) = still.entry(*id).or_insert((walk.cell, step, 0));
                (*since, *trying) = if *cell == walk.cell {
                    (*since, if walk.goal.is_some() { *trying + 1 } else { 0 })
                } else {
                    (step, 0)
                };
                *cell = walk.cell;
                assert!(*trying < 300 && (*id == 0 || step - *since < 6000), "{id} is stuck: {walk:?}, {mind:?}");
                doings.extend(Some(mind.doing()).filter(|doing| !doings.contains(doing)));
            }
            exits += u32::from(!std::mem::replace(&mut was_out, tavern.door_user.is_some()) && was_out);
            outside_s = if tavern.outside.is_empty() { 0.0 } else { outside_s + STEP_S };
            assert!(outside_s < 60.0 && tavern.count() == count);
        }
        assert!(exits > 40 && doings.len() == 7, "{exits} uses of the door, and {doings:?}");
    }
}

#[test]
fn a_crowd_leaving_and_a_crowd_arriving_get_through_the_door() {
    let mut tavern = tavern(40, 5);
    for id in 1..40 {
        tavern.selected = id;
        tavern.order(Order::Leave);
        tavern.invite(None).unwrap();
    }
    for _ in 0..9000 {
        tavern.live(0.1, VISITOR);
    }
    assert!(
        tavern.people.iter().all(|person| person.id == 0 || person.id >= 40)
            && tavern.count() == 40
            && tavern.people.len() >= 39
    );
}

#[test]
fn the_room_grows_and_the_hundred_and_first_is_refused() {
    let mut tavern = tavern(7, 1);
    assert!(!tavern.plan.large);
    (7..MOST_PEOPLE).for_each(|_| tavern.invite(None).unwrap());
    assert_eq!((tavern.invite(None), tavern.plan.large), (Err(Full), true));
}

#[test]
fn eyes_converge_and_focus_on_a_can_as_it_nears_the_mouth() {
    let mut tavern = tavern(2, 2);
    tavern.order(Order::Drink);
    let seen = tavern.watch(30, FAR_VISITOR);
    let drinking = || seen.iter().filter(|(figure, ..)| figure.doing == Doing::Drink).map(|(_, state, _)| state);
    let near = drinking()
        .filter(|state| state.target_distance_m < 0.18)
        .max_by(|a, b| a.vergence_deg.total_cmp(&b.vergence_deg))
        .unwrap();
    assert!(near.vergence_deg > 18.0 && near.eyes.right.accommodation_d > 4.0, "{near:?}");
    assert!(
        drinking()
            .skip(700)
            .any(|state| state.vergence_deg < 3.0 && state.eyes.right.pupil_mm > near.eyes.right.pupil_mm + 0.5)
    );
}

#[test]
fn pupils_follow_the_televisions_brightness() {
    let mut tavern = tavern(2, 2);
    tavern.order(Order::Television);
    let seen = tavern.watch(40, FAR_VISITOR);
    // At the end of each scene.
    let mean_mm = |day: f32| {
        let ends = seen[1000..]
            .windows(2)
            .filter(|pair| pair[0].2 == day && pair[1].2 != day)
            .map(|pair| pair[0].1.eyes.left.pupil_mm);
        ends.clone().sum::<f64>() / ends.count() as f64
    };
    assert!(mean_mm(0.0) - mean_mm(1.0) > 0.7, "{} by night and {} by day", mean_mm(0.0), mean_mm(1.0));
}

#[test]
fn a_listener_answers_looks_longer_and_blinks_less_than_a_speaker() {
    let (mut tavern, mut seen) = (tavern(3, 4), Vec::new());
    for _ in 0..12 {
        tavern.talk_to(2);
        assert!(matches!(tavern.people[2].mind.task, Task::Chat { partner: 1, .. }));
        for _ in 0..4000 {
            let (figure, state, _) = tavern.glimpse(FAR_VISITOR);
            let gaze = glam::DQuat::from_array(state.eyes.left.rotation).as_quat() * Vec3::Z;
            let partner = figure
                .posture
                .pub_from_head()
                .inverse()
                .transform_point3(tavern.people[2].posture.pub_from_head().translation.into());
            seen.push((
                figure.doing,
                gaze.angle_between(partner - Vec3::X * 0.03) < 0.06,
                state.eyes.left.lid_closure > 0.9,
                figure.mood,
                figure.posture.mouth.x,
            ));
        }
    }
    let [talking, listening] = [Doing::Talk, Doing::Listen].map(|doing| {
        let rows = || seen.windows(2).filter(|pair| pair[0].0 == doing);
        let per_row = |count: usize| count as f32 / rows().count() as f32;
        let jaw: f32 = rows().map(|pair| (pair[1].4 - pair[0].4).abs()).sum();
        (
            per_row(rows().filter(|pair| pair[0].1).count()),
            6000.0 * per_row(rows().filter(|pair| pair[1].2 && !pair[0].2).count()),
            jaw,
        )
    });
    assert!(
        listening.0 > talking.0 + 0.1 && talking.1 > 1.4 * listening.1 && talking.2 > 10.0 * listening.2,
        "{talking:?} {listening:?}"
    );
    assert!([Mood::Joy, Mood::Sadness, Mood::Surprise].iter().all(|mood| seen.iter().any(|row| row.3 == *mood)));
}

#[test]
fn a_visitor_who_comes_close_is_glanced_at_with_the_eyes_first_and_then_the_head() {
    let looks_at = |visitor: Vec3| {
        let mut tavern = tavern(2, 2);
        tavern.order(Order::Television);
        tavern.watch(12, FAR_VISITOR);
        let visitor = tavern.chosen().posture.pub_from_head().transform_point3(visitor);
        let miss_deg = |(figure, state, _): &(Figure, State, f32)| {
            let seen = figure.posture.pub_from_head().inverse().transform_point3(visitor) - Vec3::X * 0.0315;
            let gaze = glam::DQuat::from_array(state.eyes.left.rotation).as_quat() * Vec3::Z;
            (gaze.angle_between(seen).to_degrees(), figure.posture.head.x.to_degrees())
        };
        Vec::from_iter(tavern.watch(8, visitor).iter().map(miss_deg))
    };
    assert!(looks_at(Vec3::new(2.5, 0.0, 2.5)).iter().all(|(miss_deg, _)| *miss_deg > 20.0));
    let close = looks_at(Vec3::new(0.7, 0.0, 0.9));
    let on_target: Vec<f32> =
        close.iter().filter(|(miss_deg, _)| *miss_deg < 4.0).map(|(_, head_deg)| *head_deg).collect();
    let (least, most) =
        on_target.iter().fold((f32::MAX, 0f32), |(least, most), &head| (least.min(head), most.max(head)));
    assert!(
        on_target.len() > 120 && most > 28.0 && most - least > 5.0,
        "{} rows, with the head from {least} to {most}",
        on_target.len()
    );
}

/// Red on the left and blue on the right, once it is upright.
fn phone_photo() -> Vec<u8> {
    use image::ImageEncoder;
    let (stored, mut jpeg) = (
        image::RgbImage::from_fn(1600, 1200, |_, y| image::Rgb(if y < 600 { [0, 0, 255] } else { [255, 0, 0] })),
        Vec::new(),
    );
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    // Exif's orientation 6: turn it a quarter clockwise.
    encoder.set_exif_metadata(b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    stored.write_with_encoder(encoder).unwrap();
    jpeg
}

#[test]
fn an_avatar_with_a_phones_photograph_is_upright_and_survives_saving() {
    let mut avatar = Avatar::default();
    avatar.use_photo(Picture::shrunk(&phone_photo(), avatar::PHOTO_PIXELS).unwrap());
    avatar.wear(Clothes::Dress);
    avatar.paint(Region::Shoes, 0x123456);
    let photo = avatar.photo.as_mut().unwrap();
    assert!(photo.picture.aspect() == 0.75 && photo.picture.0.image[(10, 400)][0] > 200);
    photo.marks = [vec2(0.3, 0.42), vec2(0.62, 0.4), vec2(0.48, 0.7)];
    assert!(photo.picture_from_face().transform_point2(Vec2::NEG_Y * 0.072).distance(photo.marks[2]) < 1e-5);

    let text = avatar.to_toml().unwrap();
    assert_eq!(Avatar::parse(&text.replace('\n', "\r\n").replace("25.0", "25")).unwrap(), avatar);
    assert!(format!("{:#}", Avatar::parse(&text.replace("#123456", "red")).unwrap_err()).contains("#rrggbb"));
    assert!(Picture::shrunk(b"GIF89a", 8).unwrap_err().to_string().contains("PNG or JPEG"));
}
