testthat::test_check("bloomlink")
