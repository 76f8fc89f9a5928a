package it;

class SharedTwoIT extends SharedOneIT {}
