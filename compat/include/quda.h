/* Trefoil's stand-in for the constants that MILC takes from QUDA. It has none of QUDA's general interface. */

#ifndef TREFOIL_QUDA_H
#define TREFOIL_QUDA_H

/* From QUDA_SUMMARIZE on, the device is named; from QUDA_VERBOSE on, each solve gets a line. */
typedef enum { QUDA_SILENT, QUDA_SUMMARIZE, QUDA_VERBOSE, QUDA_DEBUG_VERBOSE } QudaVerbosity;

typedef enum { QUDA_EVEN_PARITY, QUDA_ODD_PARITY } QudaParity;

typedef enum { QUDA_CG_INVERTER, QUDA_BICGSTAB_INVERTER } QudaInverterType;

#endif
