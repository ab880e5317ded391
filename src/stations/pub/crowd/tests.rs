use std::collections::HashMap;

use glam::{Vec2, Vec3, vec2};

use super::mind::Task;
use super::*;
use crate::formats::avatar::{Avatar, Clothes, PHOTO_PIXELS, Region};
use crate::formats::picture::Picture;
use crate::settings::Mood;

const VISITOR: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const FAR_VISITOR: Vec3 = Vec3::new(0.0, 1.6, 2.0);

/// The selected person at one moment.
struct Sample {
    figure: Guest,
    state: State,
    television_brightness: f32,
}

impl Sample {
    /// The left eye's direction, in the head frame.
    fn gaze(&self) -> Vec3 {
        glam::DQuat::from_array(self.state.eyes.left.rotation).as_quat() * Vec3::Z
    }

    fn in_head(&self, point: Vec3) -> Vec3 {
        self.figure.posture.floor_from_head().inverse().transform_point3(point)
    }
}

impl Crowd {
    fn selected_person(&self) -> &Person {
        &self.people[self.index_of(self.selected).unwrap()]
    }

    /// Advances by a hundredth of a second.
    fn next_sample(&mut self, visitor: Vec3) -> Sample {
        self.advance(0.01, visitor, |_| {});
        Sample {
            figure: self.view(visitor).guests.remove(0),
            state: *self.selected_person().eyes.state(),
            television_brightness: self.television().1,
        }
    }

    fn watch(&mut self, seconds: u32, visitor: Vec3) -> Vec<Sample> {
        (0..100 * seconds).map(|_| self.next_sample(visitor)).collect()
    }
}

/// Someone's time in one cell.
struct Stay {
    cell: IVec2,
    since_step: u32,
    /// Steps in a row for which they have had somewhere else to go.
    blocked_steps: u32,
}

#[test]
fn in_an_hour_nobody_shares_a_cell_stands_in_furniture_or_is_stuck() {
    const STEP_S: f32 = 0.1;
    for count in [12, MOST_PEOPLE] {
        let mut crowd = Crowd::new(count, 3);
        let mut stays = HashMap::new();
        let mut activities = Vec::new();
        let mut door_uses = 0;
        let mut outside_s = 0.0;
        let mut door_was_in_use = false;
        for step in 0..(3600.0 / STEP_S) as u32 {
            crowd.step_bodies(STEP_S, VISITOR);
            let mut cells = HashMap::new();
            for Person { id, walk, body, mind, .. } in &crowd.people {
                for cell in [Some(walk.cell), walk.step.map(|(next, _)| next)].into_iter().flatten() {
                    assert!(
                        cells.insert(cell, *id).is_none() && crowd.occupant(cell) == Some(*id),
                        "two are in {cell}"
                    );
                    assert!(*id == 0 || crowd.plan.is_floor(cell), "{id} is inside {cell}");
                }
                assert!(
                    *id == 0 || crowd.plan.is_floor(plan::cell_at(body.posture.position)),
                    "{id} is drawn inside furniture"
                );
                // Someone with somewhere to go makes progress, and nobody stays put for ever.
                let stay = stays.entry(*id).or_insert(Stay { cell: walk.cell, since_step: step, blocked_steps: 0 });
                if stay.cell != walk.cell {
                    *stay = Stay { cell: walk.cell, since_step: step, blocked_steps: 0 };
                } else if walk.goal.is_some() {
                    stay.blocked_steps += 1;
                } else {
                    stay.blocked_steps = 0;
                }
                assert!(
                    stay.blocked_steps < 300
                        && (*id == 0
                            || step - stay.since_step < if crowd.plan.is_seat(walk.cell) { 18_000 } else { 6000 }),
                    "{id} is stuck: {walk:?}, {mind:?}"
                );
                if !activities.contains(&mind.activity()) {
                    activities.push(mind.activity());
                }
            }
            let door_is_in_use = crowd.door_user.is_some();
            if door_is_in_use && !door_was_in_use {
                door_uses += 1;
            }
            door_was_in_use = door_is_in_use;
            outside_s = if crowd.outside.is_empty() { 0.0 } else { outside_s + STEP_S };
            assert!(outside_s < 60.0 && crowd.count() == count);
        }
        assert!(door_uses > 40 && activities.len() == 9, "{door_uses} uses of the door, and {activities:?}");
    }
}

#[test]
fn a_crowd_leaving_and_a_crowd_arriving_get_through_the_door() {
    let mut crowd = Crowd::new(40, 5);
    for id in 1..40 {
        crowd.selected = id;
        crowd.order(Order::Leave);
        crowd.invite(None).unwrap();
    }
    for _ in 0..9000 {
        crowd.step_bodies(0.1, VISITOR);
    }
    assert!(
        crowd.people.iter().all(|person| person.id == 0 || person.id >= 40)
            && crowd.count() == 40
            && crowd.people.len() >= 39
    );
}

#[test]
fn the_room_grows_and_the_hundred_and_first_is_refused() {
    let mut crowd = Crowd::new(7, 1);
    assert!(!crowd.plan.large);
    for _ in 7..MOST_PEOPLE {
        crowd.invite(None).unwrap();
    }
    assert_eq!((crowd.invite(None), crowd.plan.large), (Err(Full), true));
}

#[test]
fn eyes_converge_and_focus_on_a_glass_as_it_nears_the_mouth() {
    let mut crowd = Crowd::new(2, 2);
    crowd.order(Order::Drink);
    let seen = crowd.watch(30, FAR_VISITOR);
    let drinking =
        || seen.iter().filter(|sample| sample.figure.activity == Activity::Drink).map(|sample| &sample.state);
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
    let mut crowd = Crowd::new(2, 2);
    crowd.order(Order::Television);
    let seen = crowd.watch(40, FAR_VISITOR);
    // The mean pupil at the ends of the scenes that have this brightness.
    let mean_mm = |brightness: f32| {
        let ends = seen[1000..]
            .windows(2)
            .filter(|pair| pair[0].television_brightness == brightness && pair[1].television_brightness != brightness)
            .map(|pair| pair[0].state.eyes.left.pupil_mm);
        ends.clone().sum::<f64>() / ends.count() as f64
    };
    assert!(mean_mm(0.0) - mean_mm(1.0) > 0.7, "{} by night and {} by day", mean_mm(0.0), mean_mm(1.0));
}

#[test]
fn a_listener_answers_looks_longer_and_blinks_less_than_a_speaker() {
    struct Row {
        activity: Activity,
        looks_at_partner: bool,
        is_shut: bool,
        mood: Mood,
        jaw: f32,
    }

    #[derive(Debug)]
    struct Summary {
        share_on_partner: f32,
        blinks_per_minute: f32,
        jaw_travel: f32,
    }

    let mut crowd = Crowd::new(3, 4);
    let mut seen = Vec::new();
    for _ in 0..40 {
        crowd.talk_to(2);
        assert!(matches!(crowd.people[2].mind.task, Task::Chat { partner: 1, .. }));
        for _ in 0..4000 {
            let sample = crowd.next_sample(FAR_VISITOR);
            let partner = sample.in_head(crowd.people[2].eyes_m());
            seen.push(Row {
                activity: sample.figure.activity,
                looks_at_partner: sample.gaze().angle_between(partner - Vec3::X * 0.03) < 0.06,
                is_shut: sample.state.eyes.left.lid_closure > 0.9,
                mood: sample.figure.mood,
                jaw: sample.figure.features.mouth.open,
            });
        }
    }
    let [talking, listening] = [Activity::Talk, Activity::Listen].map(|activity| {
        let rows = || seen.windows(2).filter(|pair| pair[0].activity == activity);
        let per_row = |count: usize| count as f32 / rows().count() as f32;
        let blinks = rows().filter(|pair| pair[1].is_shut && !pair[0].is_shut).count();
        Summary {
            share_on_partner: per_row(rows().filter(|pair| pair[0].looks_at_partner).count()),
            blinks_per_minute: 6000.0 * per_row(blinks),
            jaw_travel: rows().map(|pair| (pair[1].jaw - pair[0].jaw).abs()).sum(),
        }
    });
    assert!(
        listening.share_on_partner > talking.share_on_partner + 0.1
            && talking.blinks_per_minute > 1.4 * listening.blinks_per_minute
            && talking.jaw_travel > 10.0 * listening.jaw_travel,
        "{talking:?} {listening:?}"
    );
    assert!([Mood::Joy, Mood::Sadness, Mood::Surprise].iter().all(|mood| seen.iter().any(|row| row.mood == *mood)));
}

#[test]
fn a_visitor_who_comes_close_is_glanced_at_with_the_eyes_first_and_then_the_head() {
    let looks_at = |visitor: Vec3| {
        let mut crowd = Crowd::new(2, 2);
        crowd.order(Order::Television);
        crowd.watch(12, FAR_VISITOR);
        let visitor = crowd.selected_person().floor_from_head.transform_point3(visitor);
        let mut rows: Vec<(f32, f32)> = Vec::new();
        for sample in crowd.watch(8, visitor) {
            let seen = sample.in_head(visitor) - Vec3::X * 0.0315;
            let miss_deg = sample.gaze().angle_between(seen).to_degrees();
            let head_deg = sample.figure.posture.head_turn.x.to_degrees();
            rows.push((miss_deg, head_deg));
        }
        rows
    };
    assert!(looks_at(Vec3::new(2.5, 0.0, 2.5)).iter().all(|(miss_deg, _)| *miss_deg > 20.0));
    let close = looks_at(Vec3::new(0.7, 0.0, 0.9));
    let on_target: Vec<f32> =
        close.iter().filter(|(miss_deg, _)| *miss_deg < 4.0).map(|(_, head_deg)| *head_deg).collect();
    let least = on_target.iter().copied().fold(f32::MAX, f32::min);
    let most = on_target.iter().copied().fold(0.0, f32::max);
    assert!(
        on_target.len() > 120 && most > 28.0 && most - least > 5.0,
        "{} rows, with the head from {least} to {most}",
        on_target.len()
    );
}

#[test]
fn the_eyes_of_all_hundred_move_and_blink_and_talkers_mouths_move() {
    let mut crowd = Crowd::new(MOST_PEOPLE, 1);
    let mut views = Vec::new();
    for _ in 0..40 * 40 {
        crowd.advance(0.025, VISITOR, |_| {});
        let mut guests = crowd.view(VISITOR).guests;
        guests.sort_by_key(|guest| guest.id);
        views.push(guests);
    }
    for id in 0..MOST_PEOPLE as Id {
        let own = || views.iter().filter_map(|guests| guests.iter().find(|guest| guest.id == id));
        let range = |value: fn(&Guest) -> f32| {
            own().map(value).fold(f32::MIN, f32::max) - own().map(value).fold(f32::MAX, f32::min)
        };
        let gaze = range(|guest| guest.features.gazes.left.x).max(range(|guest| guest.features.gazes.left.y));
        assert!(gaze > 0.05 && range(|guest| guest.features.lids_open) > 0.6, "{id}");
        let has_talked = own().filter(|guest| guest.activity == Activity::Talk).count() > 80;
        assert!(!has_talked || range(|guest| guest.features.mouth.open) > 0.4, "{id}");
    }
}

#[test]
fn hips_stay_high_as_people_set_off_turn_and_stop() {
    let mut crowd = Crowd::new(12, 2);
    let mut drops_m = Vec::new();
    for _ in 0..6000 {
        crowd.step_bodies(0.02, VISITOR);
        for Person { body, .. } in crowd.people.iter().filter(|person| person.body.seated == 0.0) {
            let physique = body.posture.physique;
            drops_m.push(physique.leg_m() + physique.ankle_height_m() - body.posture.hips_m.y);
        }
    }
    drops_m.sort_by(f32::total_cmp);
    let [usual_m, most_m] = [drops_m[drops_m.len() * 998 / 1000], drops_m[drops_m.len() - 1]];
    assert!(usual_m < 0.09 && most_m < 0.17, "hips drop by {usual_m} m, and in the sharpest turn by {most_m}");
}

#[test]
fn a_sites_own_people_leave_the_opening_scene_as_it_is() {
    let mut crowd = Crowd::with_guests(9, vec![Avatar::default(); 20], 1);
    crowd.advance(0.5, VISITOR, |_| {});
    assert!(crowd.plan.large && crowd.count() == 29);
    assert!(crowd.people[4].activity() == Activity::Read && crowd.people[4].body.seated == 1.0);
}

#[test]
fn people_make_way_for_a_visitor_who_walks_in_among_them() {
    let mut crowd = Crowd::new(12, 1);
    let cell = crowd.selected_person().walk.cell;
    let visitor = Vec3::new(plan::centre(cell).x, 1.6, plan::centre(cell).y);
    for step in 0..3000 {
        crowd.step_bodies(0.1, visitor);
        assert!(step < 40 || crowd.occupant(cell).is_none(), "at step {step}");
    }
}

#[test]
fn someone_sits_on_a_chair_and_stands_up_before_walking_off() {
    let mut crowd = Crowd::new(2, 1);
    crowd.order(Order::Sit);
    let seated = crowd.watch(12, FAR_VISITOR).pop().unwrap().figure.posture;
    let hips_m = seated.floor_from_figure().transform_point3(seated.hips_m).with_y(0.0);
    let chairs = crowd.plan.furniture().into_iter().filter(|(name, _)| *name == "chair");
    assert_eq!(chairs.filter(|(_, place)| hips_m.distance(place.translation.into()) < 0.07).count(), 1);

    crowd.order(Order::Sit);
    assert!(crowd.watch(3, FAR_VISITOR).iter().all(|sample| sample.figure.posture.hips_m == seated.hips_m));

    crowd.order(Order::Visit);
    let seen = crowd.watch(12, FAR_VISITOR);
    let has_left = |sample: &&Sample| sample.figure.posture.position.distance(seated.position) > 0.02;
    assert!(seen.iter().filter(has_left).all(|sample| sample.figure.posture.hips_m.y > 0.7) && has_left(&&seen[1199]));
}

#[test]
fn an_avatar_keeps_its_face_build_and_height_and_a_child_is_refused() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let avatar = Avatar::random(&mut rng);
        assert_eq!(Avatar::parse(&avatar.to_toml().unwrap()).unwrap(), avatar);
    }
    let text = Avatar::default().to_toml().unwrap();
    for (from, to, advice) in [("\"man\"", "\"boy\"", "an adult"), ("176.0", "1.76", "from 150 to 195")] {
        assert!(Avatar::parse(&text.replace(from, to)).unwrap_err().to_string().contains(advice));
    }
}

/// Red on the left and blue on the right, once it is upright.
fn phone_photo() -> Vec<u8> {
    use image::ImageEncoder;
    let stored =
        image::RgbImage::from_fn(1600, 1200, |_, y| image::Rgb(if y < 600 { [0, 0, 255] } else { [255, 0, 0] }));
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    // Exif's orientation 6: turn it a quarter clockwise.
    encoder.set_exif_metadata(b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    stored.write_with_encoder(encoder).unwrap();
    jpeg
}

#[test]
fn an_avatar_with_a_phones_photograph_is_upright_and_survives_saving() {
    let mut avatar = Avatar::default();
    avatar.use_photo(Picture::from_user_file(&phone_photo(), PHOTO_PIXELS).unwrap());
    avatar.wear(Clothes::Dress);
    avatar.paint(Region::Shoes, 0x123456);
    let photo = avatar.photo.as_mut().unwrap();
    assert!(photo.picture.aspect() == 0.75 && photo.picture.texture.image[(10, 400)][0] > 200);
    photo.marks = [vec2(0.3, 0.42), vec2(0.62, 0.4), vec2(0.48, 0.7)];
    assert!(photo.picture_from_face().transform_point2(Vec2::NEG_Y * 0.072).distance(photo.marks[2]) < 1e-5);

    let text = avatar.to_toml().unwrap();
    assert_eq!(Avatar::parse(&text.replace('\n', "\r\n").replace("25.0", "25")).unwrap(), avatar);
    assert!(format!("{:#}", Avatar::parse(&text.replace("#123456", "red")).unwrap_err()).contains("#rrggbb"));
    assert!(Picture::from_user_file(b"GIF89a", 8).unwrap_err().to_string().contains("PNG, JPEG or WebP"));
}
