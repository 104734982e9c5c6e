# Draws mass-scan.svg: run `gnuplot mass-scan.gp` in this folder. performance.md gives the method.

# kappa; multigrid: seconds with set-up, without, iterations; BiCGStab: seconds, iterations
$gpu << END
0.1300  0.900  0.209  12  0.291    62
0.1320  0.929  0.238  14  0.431    97
0.1330  0.952  0.264  15  0.608   140
0.1340  0.995  0.306  17  0.992   237
0.1345  1.050  0.361  20  1.614   391
0.1348  1.116  0.429  24  2.522   622
0.1350  1.240  0.553  29  4.232  1060
END

$cpu << END
0.1300  6.7  1.9  12   1.7   60
0.1320  6.8  2.1  14   2.4   95
0.1330  7.1  2.4  16   3.2  133
0.1340  7.4  2.7  18   4.9  220
0.1345  7.9  3.1  20   7.5  331
0.1348  8.3  3.5  22   9.2  448
0.1350  8.7  4.0  25  11.9  590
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
