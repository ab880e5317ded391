use super::*;
use crate::exhibit::Errand;
use crate::lesson::{Lesson, Task};

impl Exhibit {
    fn step_is_done(&self) -> bool {
        self.snapshot.lesson.is_some_and(|(_, done)| done)
    }

    fn wait_coarsely(&mut self, seconds: u32) {
        (0..10 * seconds).for_each(|_| _ = self.update(&Input::default(), 0.1));
    }

    /// Tries the step's own controls with the keyboard alone, as a patient child would.
    fn solve(&mut self) {
        let own = |action: &Action| !matches!(action, Action::Reset | Action::LargeText | Action::NextLanguage);
        for control in Vec::from_iter(self.snapshot.panels[0].actions().filter(own)) {
            self.focus(control);
            let tries = if let Action::Slide(_) = control { [["-"; 45], ["+"; 45]].concat() } else { vec!["Enter"; 3] };
            for key in tries {
                let before = self.snapshot.settings;
                self.tap(key);
                self.wait_coarsely(if key == "Enter" { 4 } else { 2 * u32::from(before != self.snapshot.settings) });
                if self.step_is_done() {
                    return;
                }
            }
        }
    }
}

#[test]
fn every_lesson_can_be_finished_and_no_step_passes_without_its_action() {
    let mut exhibit = Exhibit::new(opening_settings(), Keymap::parse(keymap::DEFAULT).unwrap(), site(), 5);
    for (index, lesson) in site().lessons.iter().enumerate() {
        exhibit.act(Action::Lesson(index));
        for (number, step) in lesson.steps.iter().enumerate() {
            // Neither waiting, nor asking for the next step, nor doing something else will do.
            exhibit.tap("Space");
            exhibit.act(Action::NextStep);
            exhibit.menus.course.iter_mut().for_each(|course| course.pretend_to_have_acted());
            exhibit.wait_coarsely(12);
            assert_eq!(exhibit.snapshot.lesson, Some((number, false)), "{} step {}", lesson.name, number + 1);
            match step.task {
                Task::Predict { answer, .. } => {
                    exhibit.click(Action::Predict(if number % 2 == 0 { answer } else { 1 - answer.min(1) }));
                    assert!(exhibit.says(if number % 2 == 0 { "Yes!" } else { "Not quite." }));
                }
                Task::Act(_) => exhibit.solve(),
            }
            assert!(
                exhibit.step_is_done() && exhibit.says(&step.explain[0].written),
                "{} step {}",
                lesson.name,
                number + 1
            );
            exhibit.click(Action::NextStep);
        }
        assert!(
            exhibit.snapshot.lesson.is_none()
                && exhibit.take_errands().any(|errand| matches!(errand, Errand::Count([0, 0, 1])))
        );

        // Read at 130 words a minute, with ten seconds to do each step.
        for level in 0..2 {
            let words: usize = lesson
                .steps
                .iter()
                .flat_map(|step| [&step.ask[level], &step.explain[level]])
                .map(|text| text.written.split(' ').count())
                .sum();
            let minutes = words as f32 / 130.0 + lesson.steps.len() as f32 / 6.0;
            assert!((2.0..4.0).contains(&minutes), "{} takes {minutes} minutes", lesson.name);
        }
    }
}

const SHORT: &str = "title = 'Mine'\n[[step]]\nset = { age_years = 20.0 }\nask = 'Go'\nexplain = 'Good'\nuntil.target_distance_m.below = 1.0\n";

#[test]
fn a_step_that_starts_as_it_should_end_still_waits_for_the_visitor() {
    let lessons = vec![Lesson::parse("own", "mine", SHORT).unwrap()];
    let mut exhibit = Exhibit::new(
        opening_settings(),
        Keymap::parse(keymap::DEFAULT).unwrap(),
        Arc::new(Site { lessons, ..Site::default() }),
        0,
    );
    exhibit.act(Action::Lesson(0));
    exhibit.wait(3.0);
    assert!(!exhibit.step_is_done());
    exhibit.tap("PageUp");
    exhibit.wait(1.0);
    assert!(exhibit.step_is_done());
}

#[test]
fn a_mistake_in_a_lesson_names_its_line_and_no_damage_causes_a_panic() {
    for (old, new, signs) in [
        ("age_years", "age_yaers", ["line 3", "`age_years`"]),
        ("20.0", "200", ["line 3", "from 1 to 120"]),
        ("target_distance_m", "distance_m", ["line 6", "nearest name"]),
        ("below", "under", ["line 6", "below"]),
        ("ask = 'Go'", "ask.young = 'Go'", ["line 2", "ask.older"]),
        ("until.target_distance_m.below = 1.0", "choices = ['a', 'b']\nanswer = 3", ["line 7", "from 1 to 2"]),
        ("until.target_distance_m.below = 1.0", "", ["line 2", "either"]),
        ("ask =", "controls = ['tourch']\nask =", ["line 4", "`torch`"]),
    ] {
        let complaint = Lesson::parse("own", "mine", &SHORT.replace(old, new)).unwrap_err().to_string();
        assert!(signs.iter().all(|sign| complaint.contains(sign)), "{complaint}");
    }
    let rng = &mut Rng::with_seed(1);
    (0..1000).for_each(|_| {
        _ = Lesson::parse("own", "mine", &String::from_utf8_lossy(&crate::files::damaged(SHORT.as_bytes(), rng)))
    });
}
