namespace Sanuki.Template.Editor
{
    // Inside the namespace, so that no class of the world's can take one of these names.
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using UdonSharp;
    using UdonSharpEditor;
    using UnityEditor;
    using UnityEditor.Events;
    using UnityEngine.Events;
    using Object = UnityEngine.Object;

    /// <summary>Gives components the values in the tables, and notes each one that differed.</summary>
    internal sealed class Settings
    {
        private const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private readonly Func<Target, Object> _find;
        private readonly Report _report;

        public Settings(Func<Target, Object> find, Report report)
        {
            _find = find;
            _report = report;
        }

        public static bool Has(Object owner, string name) => Member(owner, name) != null;

        public static object Get(Object owner, string name)
        {
            MemberInfo member = Member(owner, name);
            return member is FieldInfo field ? field.GetValue(owner) : ((PropertyInfo)member).GetValue(owner, null);
        }

        public void Set(Object owner, string place, string name, object wanted)
        {
            MemberInfo member = Member(owner, name);
            if (member != null && Get(owner, name) is UnityEventBase listeners)
            {
                Listen(owner, place, name, listeners, ((object[])wanted).Cast<Handler>().ToArray());
                return;
            }
            if (member == null || (member as PropertyInfo)?.CanWrite == false || !TryConvert(wanted, TypeOf(member), out object value))
            {
                _report.Differences.Add($"{place}: cannot set {name}; see to it by hand, unless only the simulator needs it");
                return;
            }
            if (AreSame(Get(owner, name), value)) return;

            Undo.RecordObject(owner, Report.UndoName);
            if (member is FieldInfo field) field.SetValue(owner, value);
            else ((PropertyInfo)member).SetValue(owner, value, null);
            Touch(owner);
            if (AreSame(Get(owner, name), value)) _report.Changes.Add($"{place}: set {name}");
            else _report.Differences.Add($"{place}: Unity does not keep the value that world.toml gives {name}");
        }

        public void Expect(Object owner, string place, string name, object tested)
        {
            if (TryConvert(tested, TypeOf(Member(owner, name)), out object value) && !AreSame(Get(owner, name), value))
            {
                _report.Differences.Add($"{place}: {name} is not what the world was tested with; put it in world.toml");
            }
        }

        private static void Touch(Object owner)
        {
            EditorUtility.SetDirty(owner);
            PrefabUtility.RecordPrefabInstancePropertyModifications(owner);
        }

        private static MemberInfo Member(Object owner, string name)
        {
            for (Type type = owner.GetType(); type != null; type = type.BaseType)
            {
                MemberInfo member = (MemberInfo)type.GetField(name, Declared) ?? type.GetProperty(name, Declared);
                if (member != null) return member;
            }
            return null;
        }

        private static Type TypeOf(MemberInfo member) => (member as FieldInfo)?.FieldType ?? ((PropertyInfo)member).PropertyType;

        private bool TryConvert(object wanted, Type type, out object value)
        {
            value = wanted;
            switch (wanted)
            {
                case null:
                    return !type.IsValueType;
                case Target target:
                    value = _find(target);
                    return type.IsInstanceOfType(value);
                case Variant variant:
                    value = type.IsEnum && Enum.IsDefined(type, variant.Name) ? Enum.Parse(type, variant.Name) : null;
                    return value != null;
                case object[] items when type.IsArray:
                    Array array = Array.CreateInstance(type.GetElementType(), items.Length);
                    for (int index = 0; index < items.Length; index++)
                    {
                        if (!TryConvert(items[index], type.GetElementType(), out object item)) return false;
                        array.SetValue(item, index);
                    }
                    value = array;
                    return true;
                case IConvertible number when type.IsPrimitive && !(wanted is string):
                    value = Convert.ChangeType(number, type);
                    return true;
                default:
                    return type.IsInstanceOfType(wanted);
            }
        }

        private static bool AreSame(object present, object wanted)
        {
            if (present is Array left && wanted is Array right)
            {
                return left.Length == right.Length && left.Cast<object>().Zip(right.Cast<object>(), AreSame).All(same => same);
            }
            // Unity gives a field that was never set an object that only equals null.
            return present is Object unity ? unity == wanted as Object : Equals(present, wanted);
        }

        /// <summary>Listeners that world.toml does not have are the creator's own, and stay.</summary>
        private void Listen(Object owner, string place, string name, UnityEventBase listeners, Handler[] handlers)
        {
            List<KeyValuePair<Object, string>> present = Listeners(owner, name, listeners);
            foreach (Handler handler in handlers)
            {
                if (!(_find(handler) is UdonSharpBehaviour proxy))
                {
                    _report.Differences.Add($"{place}: add {handler.Method} of \"{handler.Path}\" to {name} by hand");
                    continue;
                }
                var behaviour = UdonSharpEditorUtility.GetBackingUdonBehaviour(proxy);
                if (present.Remove(new KeyValuePair<Object, string>(behaviour, handler.Method))) continue;

                Undo.RecordObject(owner, Report.UndoName);
                UnityEventTools.AddStringPersistentListener(listeners, behaviour.SendCustomEvent, handler.Method);
                Touch(owner);
                _report.Changes.Add($"{place}: added {handler.Method} of \"{handler.Path}\" to {name}");
            }
            if (present.Count > 0)
            {
                _report.Differences.Add($"{place}: {name} has {present.Count} listeners that world.toml does not");
            }
        }

        /// <summary>Only the serialised form shows a listener's argument.</summary>
        private static List<KeyValuePair<Object, string>> Listeners(Object owner, string name, UnityEventBase listeners)
        {
            var serialized = new SerializedObject(owner);
            string[] fields = { name, "m_" + char.ToUpperInvariant(name[0]) + name.Substring(1), "m_OnDidEndEdit" };
            SerializedProperty calls = fields.Select(field => serialized.FindProperty(field + ".m_PersistentCalls.m_Calls")).First(found => found != null);
            return Enumerable.Range(0, listeners.GetPersistentEventCount())
                .Select(index => new KeyValuePair<Object, string>(
                    listeners.GetPersistentTarget(index),
                    calls.GetArrayElementAtIndex(index).FindPropertyRelative("m_Arguments.m_StringArgument").stringValue))
                .ToList();
        }
    }

    internal sealed class Report
    {
        public const string UndoName = "Apply Setup";

        /// <summary>What was changed to match world.toml.</summary>
        public readonly List<string> Changes = new List<string>();

        /// <summary>Where the scene still differs from what was tested.</summary>
        public readonly List<string> Differences = new List<string>();
    }
}
