mogat_test(kernels SOURCES int16_product_test.cpp LINK mogat::cpu_kernels)
