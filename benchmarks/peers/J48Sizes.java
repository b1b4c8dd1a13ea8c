import java.io.PrintWriter;
import weka.classifiers.trees.J48;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** As J48Folds, for each limit on the leaves in turn. The first argument lists those limits. */
public class J48Sizes {
  public static void main(String[] arguments) throws Exception {
    String[] limits = arguments[0].split(",");
    for (int file = 1; file < arguments.length; file++) {
      Instances rows = DataSource.read(arguments[file]);
      double[] folds = rows.attributeToDoubleArray(0);
      int nFolds = (int) rows.attributeStats(0).numericStats.max + 1;
      rows.deleteAttributeAt(0);
      rows.setClassIndex(rows.numAttributes() - 1);
      J48[][] trees = new J48[nFolds][];
      for (int fold = 0; fold < nFolds; fold++) {
        Instances train = new Instances(rows, 0);
        for (int row = 0; row < folds.length; row++) {
          if (folds[row] != fold) train.add(rows.instance(row));
        }
        trees[fold] = within(limits, train);
      }
      try (PrintWriter out = new PrintWriter(arguments[file] + ".J48-" + arguments[0])) {
        for (int size = 0; size < limits.length; size++) {
          for (int row = 0; row < folds.length; row++) {
            J48 tree = trees[(int) folds[row]][size];
            Instance unseen = rows.instance(row);
            String guess = rows.classAttribute().value((int) tree.classifyInstance(unseen));
            out.println(guess + "," + tree.measureNumLeaves());
          }
        }
      }
    }
  }

  /** J48 has no such limit, so its least branch shrinks for as long as the tree fits. */
  static J48[] within(String[] limits, Instances train) throws Exception {
    J48[] trees = new J48[limits.length];
    boolean fits = true;
    for (int least = train.numInstances(); least >= 2 && fits; least = least * 3 / 4) {
      J48 tree = new J48();
      tree.setBinarySplits(true);
      tree.setMinNumObj(least);
      tree.buildClassifier(train);
      for (int size = 0; size < limits.length; size++) {
        fits = tree.measureNumLeaves() <= Integer.parseInt(limits[size]);
        if (fits) trees[size] = tree;
      }
    }
    return trees;
  }
}
