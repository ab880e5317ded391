//! The cost of one step of the rig, of tracing a ray, and of posing both eyes' lids.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use ocularium::lids::{Lids, Skin};
use ocularium::rig::{Rig, Side, Stimulus, Subject};

fn rig(criterion: &mut Criterion) {
    let mut stimulus = Stimulus::default();
    let mut rig = Rig::new(&Subject::default(), &stimulus, 0);
    criterion.bench_function("rig step", |bencher| {
        bencher.iter(|| {
            stimulus.target_m = Some([0.1 * rig.state().time_s.sin(), 0.0, 0.3]);
            rig.step(black_box(&stimulus));
        });
    });
}

fn rays(criterion: &mut Criterion) {
    let optics = ocularium::Optics::live(&Subject::default(), Side::Right, 3.0, 3.0, 4.0);
    criterion.bench_function("ray aimed through the pupil", |bencher| {
        bencher.iter(|| optics.trace_through(black_box([0.0, 40.0, -330.0].into()), black_box([0.0, 0.9].into())))
    });
}

/// Each triangle split in four.
fn subdivided(skin: &Skin) -> Skin {
    let mut positions = skin.positions.clone();
    let mut middles = std::collections::HashMap::new();
    let mut middle = |a: u32, b: u32| {
        *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
            positions.push([0, 1, 2].map(|axis| positions[a as usize][axis].midpoint(positions[b as usize][axis])));
            positions.len() as u32 - 1
        })
    };
    let split = |&[a, b, c]: &[u32; 3]| {
        let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
        [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
    };
    let triangles = skin.triangles.iter().flat_map(split).collect();
    Skin::new(positions, triangles)
}

fn lids(criterion: &mut Criterion) {
    let mut stimulus = Stimulus::default();
    (stimulus.target_m, stimulus.lid_closure) = (Some([0.1, -0.05, 0.3]), 0.6);
    (stimulus.expression.left.au1, stimulus.expression.right.au4) = (0.5, 0.5);
    let state = *Rig::new(&Subject::default(), &stimulus, 0).state();

    let (skin, globes) = ocularium::built_in_skin();
    let mut group = criterion.benchmark_group("lids, by vertices moved");
    for skin in [skin.clone(), subdivided(&skin)] {
        let lids = Lids::bind(&skin, globes).expect("the built-in head binds");
        let mut positions = skin.positions.clone();
        lids.pose(&state, &mut positions);
        let moved = positions.iter().zip(&skin.positions).filter(|(now, then)| now != then).count();
        group.throughput(Throughput::Elements(moved as u64));
        group.bench_function(BenchmarkId::from_parameter(moved), |bencher| {
            bencher.iter(|| lids.pose(black_box(&state), &mut positions))
        });
    }
}

criterion_group!(benches, rig, rays, lids);
criterion_main!(benches);
