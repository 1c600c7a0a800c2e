fovea_add_test(perturbations SOURCES perturbations.cpp LIBRARIES support::optics SANITIZED
               PLUGINS fixture-lift perturbation-ben-graham perturbation-chain perturbation-equalise
                       perturbation-geometric perturbation-illumination perturbation-laplacian perturbation-motion-blur)
