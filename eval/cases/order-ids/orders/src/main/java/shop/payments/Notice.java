package shop.payments;

record Notice(long reference, long cents, String outcome) {}
