"""Fields to and from the arrays of NumPy, CuPy and PyTorch, and their algebra."""

import importlib
import re

import numpy as np
from support import DIMS, IS_EVEN, SITES, FieldTest, assert_close, noise, wilson

import trefoil


def disguises(array):
    """The same values in other memory."""
    wide = np.zeros((*array.shape, 2), complex)
    wide[..., 1] = array
    unaligned = np.zeros(array.nbytes + 1, np.uint8)[1:].view(complex).reshape(array.shape)
    unaligned[...] = array
    return [
        np.asfortranarray(array),
        wide[..., 1],
        np.flip(np.flip(array).copy()),
        array.astype(">c16"),
        unaligned,
    ]


class NumPyArrays(FieldTest):
    def test_strides_change_nothing(self):
        wanted = self.dirac.solve(self.b).x
        for links, b in zip(disguises(self.links), disguises(self.b)):
            dirac = trefoil.Dirac(trefoil.Gauge.from_array(links), "wilson", mass=0.5)
            np.testing.assert_array_equal(dirac.solve(b).x, wanted)
        for out in disguises(np.zeros_like(self.links)):
            np.testing.assert_array_equal(self.gauge.get(out), self.links)
        constant = np.broadcast_to(self.b[0, 0, 0, 0], self.b.shape)
        np.testing.assert_array_equal(trefoil.Spinor.from_array(constant), [constant])

    def test_wrong_arrays_are_told_the_right_ones(self):
        shape = re.escape("must have (8, 6, 2, 4, 4, 3, 3), for [t, z, y, x, direction, row, column]")
        self.assertRaisesRegex(ValueError, shape, self.gauge.set, self.links.swapaxes(0, 3))
        self.assertRaisesRegex(ValueError, shape, self.gauge.get, self.links[1:])
        self.assertRaisesRegex(
            ValueError, re.escape("(1, 8, 6, 2, 4, 4, 3)"), self.dirac.solve, self.b.ravel()
        )
        self.assertRaisesRegex(ValueError, r"end in \(4, 3, 3\)", trefoil.Gauge.from_array, self.b)
        self.assertRaisesRegex(ValueError, "7 axes.*spin, colour", trefoil.Spinor.from_array, self.b[0])
        for dtype in float, int, object, np.clongdouble:
            wrong = np.zeros(self.links.shape, dtype)
            self.assertRaisesRegex(TypeError, "complex128 or complex64", self.gauge.set, wrong)
            self.assertRaisesRegex(TypeError, "complex128 or complex64", self.gauge.to_numpy, dtype)
        self.assertRaisesRegex(TypeError, "NumPy, CuPy or PyTorch, not list", self.dirac.solve, [1j])
        self.assertRaisesRegex(ValueError, "read-only", self.gauge.get, np.broadcast_to(0j, self.links.shape))
        self.assertRaises(trefoil.NumericError, self.gauge.set, self.links * np.nan)

    def test_other_orders(self):
        spinor = trefoil.Spinor.from_array(self.b)
        halves = np.array([self.b[IS_EVEN], self.b[~IS_EVEN]]).reshape(2, 8, 6, 2, 2, 4, 3)
        other = halves.swapaxes(-1, -2).astype(np.complex64)
        order = {"sites": "even-odd", "indices": "colour-spin"}
        np.testing.assert_array_equal(spinor.to_numpy(np.complex64, **order), [other])
        assert_close(trefoil.Spinor.from_array(other, **order), [self.b], 1e-7)
        self.assertEqual(trefoil.Spinor.from_array(halves[1], parity="odd").dims, DIMS)
        again = trefoil.Gauge.from_array(self.gauge.to_numpy(sites="even-odd"), sites="even-odd")
        np.testing.assert_array_equal(again, self.links)

    def test_layers_views_and_files(self):
        values = noise(3, 2, *SITES, 3)
        spinor = trefoil.Spinor.from_array(values, spins=1, layers=2)
        self.assertEqual((len(spinor), spinor.shape, spinor.dims), (3, values.shape, DIMS))
        spinor[-1].zero()
        spinor[:2].save(self.folder / "fïeld", "Möbius")
        loaded = trefoil.Spinor.load(self.folder / "fïeld")
        self.assertEqual(loaded.metadata, "Möbius")
        np.testing.assert_array_equal(loaded, values[:2])
        self.assertEqual([column.norm2()[0] > 0 for column in spinor], [True, True, False])
        self.assertEqual(spinor[3:].to_numpy().shape, (0, *values.shape[1:]))
        self.assertRaises(IndexError, spinor.__getitem__, 3)
        self.assertRaisesRegex(ValueError, "consecutive", spinor.__getitem__, slice(0, 3, 2))

    def test_algebra(self):
        xs, ys, a = noise(2, *self.b.shape), noise(3, *self.b.shape, seed=2), noise(2, 3, seed=3)
        x, y = trefoil.Spinor.from_array(xs), trefoil.Spinor.from_array(ys)
        xs, ys = xs.reshape(2, -1), ys.reshape(3, -1)
        assert_close(x.block_dot(y), xs.conj() @ ys.T)
        assert_close(x.dot(y[:2]), np.diag(xs.conj() @ ys.T))
        y.block_axpy(np.asfortranarray(a), x)
        dots, norms2 = y.block_axpy_dot(a, x, x)
        ys = ys + 2 * a.T @ xs
        assert_close(dots, xs.conj() @ ys.T)
        assert_close(norms2, np.linalg.norm(ys, axis=1) ** 2)
        x.axpy([2, 1j], y[1:])
        x.axpy(-1, y[:2])
        assert_close(x.copy("single").to_numpy().reshape(2, -1), xs + [[2], [1j]] * ys[1:] - ys[:2], 1e-7)
        self.assertRaisesRegex(ValueError, r"must have \(2, 3\)", y.block_axpy, a.T, x)


class ForeignArrays(FieldTest):
    def module(self, name, needs_gpu=True):
        if needs_gpu and not self.gauge.context.is_gpu:
            self.skipTest("there is no GPU")
        try:
            return importlib.import_module(name)
        except ImportError:
            self.skipTest(f"{name} is not installed")

    def check(self, there, back):
        """`there` converts from NumPy, and `back` to it."""
        dirac = trefoil.Dirac(trefoil.Gauge.from_array(there(self.links)), "wilson", mass=0.5)
        b = there(self.b)
        x = dirac.solve(b).x
        self.assertEqual((type(x), str(x.device)), (type(b), str(b.device)))
        assert_close(wilson(self.links, 0.5, back(x)), self.b, 1e-8)
        strided = there(self.b.swapaxes(0, 5).copy()).swapaxes(0, 5)
        np.testing.assert_array_equal(back(dirac.solve(strided).x), back(x))
        np.testing.assert_array_equal(back(trefoil.Spinor.from_array(x).get(strided)), back(x))
        np.testing.assert_array_equal(trefoil.Spinor.from_array(b.conj()), [self.b.conj()])
        assert_close(trefoil.Spinor.from_array(there(self.b.astype(np.complex64))), [self.b], 1e-7)
        self.assertRaisesRegex(TypeError, "float64; it must have complex128", dirac.solve, b.real)

    def check_refused_on_the_cpu(self, array):
        with trefoil.Context("cpu") as context, self.assertRaisesRegex(ValueError, "array is on a GPU"):
            trefoil.Spinor.from_array(array, context=context)

    def test_cupy(self):
        cupy = self.module("cupy")
        self.check(cupy.asarray, cupy.asnumpy)
        np.testing.assert_array_equal(self.gauge.to_cupy().get(), self.links)
        self.check_refused_on_the_cpu(cupy.asarray(self.b))

    def test_torch_on_the_gpu(self):
        torch = self.module("torch")
        self.check(lambda array: torch.tensor(array, device="cuda"), lambda tensor: tensor.cpu().numpy())
        self.assertTrue(self.gauge.to_torch().is_cuda)
        self.check_refused_on_the_cpu(torch.tensor(self.b, device="cuda"))

    def test_torch_on_the_host(self):
        torch = self.module("torch", needs_gpu=False)
        self.check(torch.tensor, torch.Tensor.numpy)
        assert_close(self.gauge.to_torch(torch.complex64).cpu(), self.links, 1e-7)
        self.gauge.set(torch.tensor(self.links, requires_grad=True))
        self.assertRaisesRegex(TypeError, "dense", self.gauge.set, torch.tensor(self.links, device="meta"))
