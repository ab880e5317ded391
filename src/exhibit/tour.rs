//! Every page that the exhibit can show, for checking that its words fit.

use std::sync::Arc;

use super::keymap::Keymap;
use super::menus::{Page, TeacherPage};
use super::panels::Action;
use super::people::{CreatorPage, PeopleAction};
use super::quiz::{Case, Quiz};
use super::{Exhibit, Pointer, Reply, Snapshot, opening_settings};
use crate::anatomy::eye::part::Part;
use crate::controls::{Mood, Parameter, Station};
use crate::input::{Device, Hand, Pose};
use crate::lesson::Reading;
use crate::parcel::Picture;
use crate::rig::{Condition, Side};
use crate::site::Site;
use crate::tavern::Doing;

struct Tour<'a> {
    exhibit: Exhibit,
    see: &'a mut dyn FnMut(&Snapshot),
}

/// In the site's first language.
pub fn tour(site: Site, see: &mut dyn FnMut(&Snapshot)) {
    let tour = &mut Tour { exhibit: Exhibit::new(opening_settings(), Keymap::default(), Arc::new(site), 0), see };
    tour.after([Action::Page(Page::Stations), Action::Page(Page::Lessons), Action::MoreLessons, Action::Reset]);
    tour.stations();
    tour.lessons();
    tour.people();
    tour.after([
        Action::Reset,
        Action::Teacher,
        Action::Pace(0.2),
        Action::Pace(0.0),
        Action::Pace(1.0),
        Action::Record,
    ]);
    tour.after([TeacherPage::Lessons, TeacherPage::Recording, TeacherPage::Cases].map(Action::TeacherPage));
    tour.after(Case::all().map(|_| Action::ChooseCase(1)));
    for id in ["attract", "waiting-for-headset", "replaying"] {
        tour.exhibit.snapshot.banner = tour.exhibit.snapshot.words.say(id).into();
        (tour.see)(&tour.exhibit.snapshot);
    }
}

impl Tour<'_> {
    fn look(&mut self) {
        self.exhibit.lay_out();
        (self.see)(&self.exhibit.snapshot);
    }

    fn after(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.exhibit.act(action);
            self.exhibit.tend_people(0.0);
            self.look();
        }
    }

    fn stations(&mut self) {
        let set = |key, value| Action::Set(Parameter::named(key), value);
        self.after(Station::MENU.map(Action::Station));
        self.after([
            Action::Station(Station::Sight),
            set("age_years", 80.0),
            set("refraction_d", -5.5),
            set("refraction_d", 5.5),
        ]);
        self.after([set("exaggerate", 1.0), Action::Reset, Action::Mode(1), Action::Mode(2), Action::Mode(3)]);
        self.after([Action::Station(Station::Clinic)].into_iter().chain(Condition::ALL.map(|_| Action::Choose(1))));
        self.exhibit.act(Action::Station(Station::Quiz));
        for (case, answered) in Case::all().flat_map(|case| [(case, false), (case, true)]) {
            let answer = answered.then_some(Case::ShortSight);
            self.exhibit.snapshot.quiz = Some(Quiz { case, side: Side::Right, choices: [case; 6], answer });
            self.after([Action::ChangeGlasses]);
        }
        self.exhibit.act(Action::Station(Station::Inside));
        let hand = Hand {
            device: Device::Mouse,
            grip: Pose::default(),
            aim: Pose::default(),
            pressed: false,
            push: 0.0,
            joints: None,
        };
        for part in Part::ALL {
            self.exhibit.snapshot.pointers[0] =
                Some(Pointer { part: Some((part, glam::Vec3::ZERO)), ..Pointer::idle(hand) });
            self.look();
        }
        self.exhibit.snapshot.pointers[0] = None;
    }

    fn lessons(&mut self) {
        let site = self.exhibit.site.clone();
        for (index, lesson) in site.lessons.iter().enumerate() {
            self.exhibit.start_lesson(index);
            for step in 0..lesson.steps.len() {
                self.exhibit.start_step(index, step);
                let predicts = matches!(lesson.steps[step].task, crate::lesson::Task::Predict { .. });
                for outcome in [None, Some(predicts.then_some(false))] {
                    self.exhibit.menus.course.iter_mut().for_each(|course| course.outcome = outcome);
                    self.after([Reading::Young, Reading::Older].map(Action::Reading));
                }
            }
        }
    }

    fn people(&mut self) {
        use PeopleAction::*;
        self.after([Action::Station(Station::Avatar)]);
        let mut png = std::io::Cursor::new(Vec::new());
        image::RgbImage::new(3, 4).write_to(&mut png, image::ImageFormat::Png).expect("memory can be written");
        self.exhibit.hear(Reply::Photo(Picture::shrunk(png.get_ref(), 4).expect("it is a picture")));
        let pages = [
            &[NextMark; 3][..],
            &[Page(CreatorPage::Colours)],
            &[Region(1); 9],
            &[Page(CreatorPage::Person), Clothes, Send],
            &[Hair; 4],
            &[Iris; 5],
            &[Mood(1); 7],
        ];
        self.after(pages.concat().into_iter().map(Action::People));
        for id in ["not-saved", "not-loaded", "none-saved"] {
            self.exhibit.hear(Reply::Failed(id));
            self.look();
        }
        self.after([
            Action::Station(Station::Pub),
            Action::People(Order(crate::tavern::Order::Talk)),
            Action::People(Select(-1)),
        ]);
        for doing in [
            Doing::Walk,
            Doing::Drink,
            Doing::Talk,
            Doing::Listen,
            Doing::Television,
            Doing::Music,
            Doing::Serve,
            Doing::Visit,
        ] {
            let figure = &mut self.exhibit.snapshot.tableau.as_mut().expect("this is the pub").figures[0];
            (figure.doing, figure.mood) = (doing, self::Mood::Concentration);
            self.look();
        }
    }
}
