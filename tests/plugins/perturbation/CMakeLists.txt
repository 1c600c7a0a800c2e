fovea_add_test(perturbations SOURCES faults.cpp perturbations.cpp LIBRARIES support::optics SANITIZED
               PLUGINS fixture-lift perturbation-ben-graham perturbation-chain perturbation-colour-jitter
                       perturbation-equalise perturbation-flip perturbation-gaussian-blur
                       perturbation-geometric perturbation-illumination perturbation-laplacian perturbation-motion-blur
                       perturbation-camera-colour perturbation-defocus perturbation-dust perturbation-glare
                       perturbation-haze perturbation-jpeg perturbation-narrow-field perturbation-noise
                       perturbation-small-pupil perturbation-uneven-light)
