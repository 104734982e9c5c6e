"""The quenched spectrum of clover quarks: from an empty folder to a plot of pion, rho and nucleon masses.

It needs the Python package with its extra `analysis`. The defaults are meant for a GPU, and take 6 GB of
disk. After a kill, the same command goes on from where it stopped. On a CPU, try

    python spectrum.py small --dims 6,6,6,16 --beta 5.7 --csw 1.57 --kappas 0.13,0.134,0.138 --fields 12 \\
        --origins 1 --sweeps 50 --interval 10 --smearing 2,8 --flow-time 1.2 --meson-fit 4,8 --nucleon-fit 3,6
"""

from __future__ import annotations

import argparse
import shlex
import subprocess
import time
from pathlib import Path

from matplotlib import pyplot

from trefoil import plot
from trefoil.analysis import Campaign, Correlator, Fit

HADRONS = ["pion", "rho", "nucleon"]


def whole_numbers(text: str) -> list[int]:
    return [int(word) for word in text.split(",")]


def read_options() -> argparse.Namespace:
    class Formatter(argparse.RawDescriptionHelpFormatter, argparse.ArgumentDefaultsHelpFormatter):
        pass

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=Formatter)
    add = parser.add_argument
    add("folder", type=Path, help="for the gauge fields, the results and the plots")
    add("--dims", default="16,16,16,32", help="extents in x, y, z and t")
    add("--beta", default="6.0", help="the coupling")
    add("--csw", default="1.769", help="the clover coefficient")
    add("--kappas", default="0.1324,0.1333,0.1342", help="of the quarks")
    add("--fields", default=80, type=int, help="gauge fields")
    add("--sweeps", default=1000, type=int, help="before the first field")
    add("--interval", default=100, type=int, help="sweeps between fields")
    add("--origins", default=2, type=int, help="sources on each field")
    add("--smearing", default="4.5,50", help="the sources' Gaussian width and steps")
    add("--flow-time", default="4", help="must reach t0 and w0^2")
    add("--meson-fit", default="8,16", type=whole_numbers, help="the first and last time slice")
    add("--nucleon-fit", default="8,12", type=whole_numbers, help="likewise")
    add("--bin-size", default=1, type=int, help="gauge fields in a bin of the jackknife")
    add("--command", default="trefoil", type=shlex.split, help="as in 'mpirun -n 4 trefoil'")
    return parser.parse_args()


def run(options: argparse.Namespace, name: str, paths: list[Path], **settings: object) -> None:
    """Runs one step. Its results are kept in files, so what it prints is not needed."""
    words = [f"--{key.replace('_', '-')}={value}" for key, value in settings.items()]
    start = time.monotonic()
    status = subprocess.call([*options.command, name, *words, "--", *paths], stdout=subprocess.DEVNULL)
    if status:
        raise SystemExit(status)
    print(f"{name} took {time.monotonic() - start:.1f} s", flush=True)


def measure(options: argparse.Namespace) -> None:
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    chain = {"sweeps": options.sweeps, "interval": options.interval, "count": options.fields}
    run(options, "generate", [folder / "fields"], dims=options.dims, beta=options.beta, **chain)
    fields = sorted((folder / "fields").glob("*.ildg"))
    run(options, "flow", fields, time=options.flow_time, step=0.04, results=folder / "flow.h5")

    diagonal = [
        [k * n // options.origins for n in whole_numbers(options.dims)] for k in range(options.origins)
    ]
    run(
        options,
        "propagator",
        fields,
        action="clover",
        csw=options.csw,
        kappa=options.kappas,
        origin="/".join(",".join(map(str, site)) for site in diagonal),
        source_smearing=options.smearing,
        gaussian_stout="0.15,10",
        tol=1e-9,
        results=folder / "hadrons.h5",
    )


def draw_spectrum(
    title: str, correlators: dict[str, list[Correlator]], fits: dict[str, list[Fit]], path: Path
) -> None:
    figure, (plateaus, spectrum) = pyplot.subplots(
        1, 2, figsize=(10.4, 4.4), sharey=True, layout="constrained"
    )
    lightest = min(range(len(fits["pion"])), key=lambda k: fits["pion"][k].mass.value)
    plot.effective_masses(
        [correlators[hadron][lightest] for hadron in HADRONS],
        [fits[hadron][lightest] for hadron in HADRONS],
        axes=plateaus,
    )
    squares = [fit.mass.apply(lambda mass: mass**2) for fit in fits["pion"]]
    for hadron, marker in zip(HADRONS, plot.MARKERS):
        masses = [fit.mass for fit in fits[hadron]]
        spectrum.errorbar(
            [square.value for square in squares],
            [mass.value for mass in masses],
            xerr=[square.error for square in squares],
            yerr=[mass.error for mass in masses],
            fmt=marker,
            markersize=4,
            capsize=2,
            label=hadron,
        )
    heaviest = max(fit.mass.value for fit in fits["nucleon"])
    spectrum.set(xlabel=r"$(a\,m_\pi)^2$", ylabel=r"$a\,m$", xlim=(0, None), ylim=(0, 1.35 * heaviest))
    spectrum.tick_params(labelleft=True)
    spectrum.grid(alpha=0.25)
    spectrum.legend(fontsize="small", loc="upper left")
    figure.suptitle(title)
    figure.savefig(path, dpi=130)


def analyse(options: argparse.Namespace) -> None:
    folder = options.folder
    flows = Campaign(folder / "flow.h5", bin_size=options.bin_size).flows()
    print(f"\nplaquette {flows.plaquette[0]}   t0/a^2 {flows.t0()}   w0/a {flows.w0()}\n")

    campaign = Campaign(folder / "hadrons.h5", bin_size=options.bin_size)
    kappas = campaign.values("kappa")
    windows = {"pion": options.meson_fit, "rho": options.meson_fit, "nucleon": options.nucleon_fit}
    correlators = {name: [campaign.correlator(name, kappa=kappa) for kappa in kappas] for name in HADRONS}
    fits = {name: [correlator.fit(*windows[name]) for correlator in correlators[name]] for name in HADRONS}
    print(f"{'kappa':8}" + "".join(f"{name:>14}" for name in HADRONS))
    for k, kappa in enumerate(kappas):
        print(f"{kappa:<8g}" + "".join(f"{fits[name][k].mass!s:>14}" for name in HADRONS))

    lattice = options.dims.replace(",", r" $\times$ ")
    title = rf"{lattice}, $\beta$ = {options.beta}, $c_{{SW}}$ = {options.csw}, {len(campaign.fields)} fields"
    draw_spectrum(title, correlators, fits, folder / "spectrum.png")
    plot.correlators([correlators[name][-1] for name in HADRONS]).savefig(folder / "correlators.png")
    plot.flow(flows).savefig(folder / "flow.png")
    plot.convergence(campaign).savefig(folder / "convergence.png")
    print(f"\nThe plots are in {folder}")


if __name__ == "__main__":
    chosen = read_options()
    measure(chosen)
    analyse(chosen)
