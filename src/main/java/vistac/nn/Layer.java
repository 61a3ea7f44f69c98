package vistac.nn;

import java.util.List;
import vistac.autodiff.Tensor;

/** A function of a batch, with its trainable parameters. */
public interface Layer {
    Tensor apply(Tensor x);

    List<Tensor> parameters();
}
