use glam::{Vec2, vec2};

use super::*;
use crate::scene::Rect;

type Sample = Control<u32, ()>;

const WIDE: Metrics = Metrics { width: 104.0, text_size: 3.0, line_height: 8.0, gap: 2.0, padding: vec2(2.0, 1.0) };

fn rects(control: Sample, metrics: Metrics) -> Vec<Rect> {
    Layouter::default().lay_out(control, metrics).widgets.iter().map(|widget| widget.rect).collect()
}

#[test]
fn a_row_shares_its_width_by_weight() {
    let controls = row([button("one", 1u32), button("two", 2u32).weight(2.0), button("six", 3u32).lines(2.0)]);
    let wide = [Rect::new(2.0, 1.0, 24.0, 18.0), Rect::new(28.0, 1.0, 48.0, 18.0), Rect::new(78.0, 1.0, 24.0, 18.0)];
    assert_eq!(rects(controls, WIDE), wide);
}

#[test]
fn a_grid_and_its_surface_grow_with_their_cells() {
    let mut layouter = Layouter::default();
    for (count, height) in [(3, 10.0), (4, 20.0), (13, 50.0), (3, 10.0)] {
        let cells: Sample = grid(3, (0..count).map(|index: u32| button("cell", index)));
        let layout = layouter.lay_out(cells, WIDE);
        assert_eq!(layout.size, vec2(104.0, height));
        for (index, widget) in layout.widgets.iter().enumerate() {
            assert_eq!(widget.rect.size, vec2(32.0, 8.0));
            assert_eq!(layout.control_at(widget.rect.centre()), Some(index));
        }
    }
}

#[test]
fn a_figure_keeps_its_aspect_and_carries_its_handles() {
    let handle = Control::new(Kind::Handle { at: vec2(1.0, 0.5), selected: false }, "", Some(1));
    let placed = rects(figure((), Some(0.5), "").lines(5.0).with_children([handle]), WIDE);
    assert_eq!(placed[0], Rect::new(40.0, 1.0, 24.0, 48.0));
    assert!(placed[1].centre().distance(Vec2::new(64.0, 25.0)) < 1e-4);
}

#[test]
fn what_is_focused_last_keeps_its_place() {
    let controls: Sample = column([button("top", 1u32).focused_last(), button("below", 2u32)]);
    let layout = Layouter::default().lay_out(controls, WIDE);
    assert_eq!(layout.actions().collect::<Vec<_>>(), [2, 1]);
    assert!(layout.widgets[1].rect.corner.y < layout.widgets[0].rect.corner.y);
}

#[test]
fn a_users_text_stays_text_in_a_page() {
    let controls: Sample = row([button("<script>a & b</script>", 7u32), text("<img src=x>")]);
    let mut numbered = html::Numbered::default();
    let markup = numbered.html(&controls, &NamesByText);
    assert!(markup.contains("data-action=\"0\">&lt;script&gt;a &amp; b") && !markup.contains("<img"), "{markup}");
    assert!(markup.contains("aria-label=\"&quot;&lt;script&gt;"), "{markup}");
    assert_eq!(numbered.actions, [(7, None)]);
}

struct NamesByText;

impl<A, F> html::Owner<A, F> for NamesByText {
    fn name(&self, control: &Control<A, F>) -> Option<String> {
        Some(format!("\"{}\"", control.text))
    }

    fn tray(&self, _: &F) -> Option<bool> {
        None
    }

    fn aspect(&self, _: &F) -> Option<f32> {
        None
    }
}
