add_executable(orders EXCLUDE_FROM_ALL orders.c)
