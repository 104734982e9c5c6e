# Draws mass-scan.svg: run `gnuplot mass-scan.gp` in this folder. performance.md gives the method.

# kappa; multigrid: seconds with set-up, without, iterations; BiCGStab: seconds, iterations
$gpu << END
0.1300  0.892  0.207  12  0.285    62
0.1320  0.915  0.235  14  0.415    97
0.1330  0.942  0.261  15  0.588   140
0.1340  0.981  0.302  17  0.960   237
0.1345  1.035  0.356  20  1.553   391
0.1348  1.098  0.420  24  2.421   622
0.1350  1.219  0.542  29  4.083  1060
END

$cpu << END
0.1300  13.3  3.5  12   3.3   60
0.1320  13.6  3.8  14   5.0   95
0.1330  15.0  4.6  16   6.8  133
0.1340  14.8  5.0  18  11.2  220
0.1345  14.6  5.2  20  14.1  331
0.1348  16.7  7.1  22  20.9  448
0.1350  18.3  8.2  25  26.8  590
END

mass(kappa) = 1 / (2 * kappa) - 4
kappa(mass) = 1 / (2 * (mass + 4))

set terminal svg size 900, 760 font "sans-serif,13" background "white"
set output "mass-scan.svg"
set style data linespoints
set style line 1 linecolor "#d55e00" linewidth 2 pointtype 5 pointsize 0.6
set style line 2 linecolor "#0072b2" linewidth 2 pointtype 7 pointsize 0.6
set style line 3 linecolor "#0072b2" linewidth 2 pointtype 6 pointsize 0.6 dashtype 2
set xlabel "bare quark mass"
set xrange [-0.305:-0.145]
set xtics 0.05 nomirror
set link x2 via kappa(x) inverse mass(x)
set x2label "kappa"
set x2tics 0.130, 0.001, 0.135 format "%.3f"
set grid ytics

set multiplot layout 2, 2
do for [row = 1:2] {
    scan = word("$gpu $cpu", row)
    set title word("'H100, 32^4' 'CPU, 16^4'", row)

    set ylabel "seconds for twelve columns"
    unset logscale y
    set yrange [0:*]
    plot scan using (mass($1)):5 linestyle 1 title "BiCGStab", \
         scan using (mass($1)):2 linestyle 2 title "multigrid with its set-up", \
         scan using (mass($1)):3 linestyle 3 title "its solves alone"

    set ylabel "iterations"
    set logscale y
    set yrange [10:2000]
    plot scan using (mass($1)):6 linestyle 1 title "BiCGStab", \
         scan using (mass($1)):4 linestyle 2 title "multigrid"
}
unset multiplot
