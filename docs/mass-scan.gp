# Draws mass-scan.svg: run `gnuplot mass-scan.gp` in this folder. performance.md gives the method.

# kappa; multigrid: seconds with set-up, without, iterations; BiCGStab: seconds, iterations
$gpu << END
0.1300  0.884  0.206  12  0.287    62
0.1320  0.912  0.234  14  0.420    97
0.1330  0.941  0.261  15  0.592   140
0.1340  0.979  0.302  17  0.969   237
0.1345  1.031  0.356  20  1.567   391
0.1348  1.093  0.419  24  2.445   622
0.1350  1.210  0.538  29  4.131  1060
END

$cpu << END
0.1300  10.4  2.8  12   2.6   60
0.1320  10.6  3.4  14   4.0   95
0.1330  10.1  3.4  16   4.9  133
0.1340  10.4  3.8  18   8.0  220
0.1345  12.2  4.6  20  11.3  331
0.1348  13.1  5.8  22  14.4  448
0.1350  15.1  7.6  25  23.5  590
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
