"""Neural models: one network, objective and training loop, on any trunk."""
